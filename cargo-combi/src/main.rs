//! The `cargo-combi` executable, which only starts the library beside it.

fn main() -> std::process::ExitCode {
    cargo_combi::main()
}
