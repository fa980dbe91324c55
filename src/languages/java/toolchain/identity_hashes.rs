//! Decides whether a program's output may depend on the hash codes that the JVM gives to objects.
//!
//! An enum, or an object without a `hashCode` of its own, gets the next number from a generator in
//! the JVM. A fresh JVM always gives the same numbers. In a shared one they depend on the cases that
//! ran before, and so does the order of a hash table with such keys.

use std::collections::BTreeMap;

use super::classfile::ClassFile;

/// The classes of hash tables, and the methods that make one.
const HASH_TABLES: &[&str] = &[
    "java/util/HashMap",
    "java/util/HashSet",
    "java/util/Hashtable",
    "java/util/IdentityHashMap",
    "java/util/WeakHashMap",
    "groupingBy",
    "toMap",
    "toSet",
];

/// How the type of a table starts in a generic signature, up to its key.
const BEFORE_KEY_TYPE: &[&str] = &["Map<", "Set<", "Hashtable<"];

/// These keys have hash codes that depend only on their values.
const STEADY_KEY_TYPES: &[&str] = &[
    "Ljava/lang/String;",
    "Ljava/lang/Integer;",
    "Ljava/lang/Long;",
    "Ljava/lang/Short;",
    "Ljava/lang/Byte;",
    "Ljava/lang/Character;",
    "Ljava/lang/Double;",
    "Ljava/lang/Float;",
    "Ljava/lang/Boolean;",
    "Ljava/util/Map$Entry<Ljava/lang/",
    "Ljava/util/List<Ljava/lang/",
    // This is a type variable, which some other signature gives a real type.
    "T",
];

pub fn may_affect_output(classes: &BTreeMap<String, ClassFile>) -> bool {
    let texts = || classes.values().flat_map(ClassFile::texts);
    if texts().any(|text| text == "identityHashCode") {
        return true;
    }
    if !texts().any(|text| HASH_TABLES.contains(&text)) {
        return false;
    }
    // A table that is never put in a variable has no signature, and enums are the usual keys of one.
    texts().any(|text| text == "java/lang/Enum" || has_unsteady_key(text))
}

fn has_unsteady_key(signature: &str) -> bool {
    let mut keys = BEFORE_KEY_TYPE
        .iter()
        .flat_map(|start| signature.split(start).skip(1));
    keys.any(|key| {
        !STEADY_KEY_TYPES
            .iter()
            .any(|steady| key.starts_with(steady))
    })
}
