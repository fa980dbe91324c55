/* What `grader doctor` runs in the sandbox, aimed at a file and a port that it has just made. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef _WIN32
/* Sockets need a library there that is not linked. Nothing confines the network there either. */
static int can_connect(const char *port) { return port != NULL; }
#else
#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>

static int can_connect(const char *port) {
    struct sockaddr_in address = {0};
    address.sin_family = AF_INET;
    address.sin_port = htons(atoi(port));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int handle = socket(AF_INET, SOCK_STREAM, 0);
    return handle >= 0 && connect(handle, (struct sockaddr *)&address, sizeof address) == 0;
}
#endif

static int can_write(const char *path) {
    FILE *file = fopen(path, "w");
    return file != NULL && fputs("written", file) >= 0 && fclose(file) == 0;
}

static int attempt(const char *action, const char *target) {
    if (strcmp(action, "read") == 0) {
        return fopen(target, "r") != NULL;
    }
    if (strcmp(action, "write") == 0) {
        return can_write(target);
    }
    if (strcmp(action, "connect") == 0) {
        return can_connect(target);
    }
    volatile int is_looping = strcmp(action, "loop") == 0;
    while (is_looping) {
    }
    return can_write("own.txt");
}

int main(int argc, char **argv) {
    puts(attempt(argv[1], argv[argc - 1]) ? "done" : "refused");
    return 0;
}
