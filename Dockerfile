# The grader with a JDK, Python, and the tools for C and C++. docs/sandbox.md shows how to use it.
FROM rust:1-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends default-jdk fonts-dejavu-core g++ git make python3 valgrind \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /src/target/release/grader /usr/local/bin/grader
# Only root can enter /root, so the course stays unreadable to programs even without Landlock.
WORKDIR /root/course
ENTRYPOINT ["grader"]
