fn main() -> std::process::ExitCode {
    grader::main()
}

/// The static binary's own allocator has one lock for all threads, and is several times slower.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
