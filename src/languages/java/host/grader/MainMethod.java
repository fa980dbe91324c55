package grader;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;

/**
 * Finds and calls a class's {@code main} by the rules of the java launcher, which are in JEP 512.
 *
 * <p>A class that the launcher would refuse causes an exception of the host's own. The case is then
 * run again in a JVM of its own, where the launcher says what is wrong.
 */
final class MainMethod {
    private MainMethod() {}

    static void call(Class<?> program, String[] args) throws ReflectiveOperationException {
        Method main = find(program, String[].class);
        if (!isLaunchable(main)) {
            main = find(program);
        }
        if (!isLaunchable(main)) {
            throw new NoSuchMethodException(program.getName() + ".main");
        }
        main.setAccessible(true);
        Object target = Modifier.isStatic(main.getModifiers()) ? null : instantiate(program);
        if (main.getParameterCount() == 0) {
            main.invoke(target);
        } else {
            main.invoke(target, (Object) args);
        }
    }

    /** Returns the declared or inherited {@code main} with these parameters, or else null. */
    private static Method find(Class<?> program, Class<?>... parameters) {
        try {
            return program.getMethod("main", parameters);
        } catch (NoSuchMethodException noneIsPublic) {
            return findInClassOrSuperclass(program, parameters);
        }
    }

    private static Method findInClassOrSuperclass(Class<?> type, Class<?>[] parameters) {
        if (type == null) {
            return null;
        }
        try {
            return type.getDeclaredMethod("main", parameters);
        } catch (NoSuchMethodException notDeclaredHere) {
            return findInClassOrSuperclass(type.getSuperclass(), parameters);
        }
    }

    private static boolean isLaunchable(Method main) {
        return main != null
                && main.getReturnType() == void.class
                && !Modifier.isPrivate(main.getModifiers());
    }

    private static Object instantiate(Class<?> program) throws ReflectiveOperationException {
        Constructor<?> constructor = program.getDeclaredConstructor();
        if (Modifier.isPrivate(constructor.getModifiers())) {
            throw new IllegalAccessException(constructor + " is private");
        }
        constructor.setAccessible(true);
        return constructor.newInstance();
    }
}
