//! The `skillcomb` command.

fn main() -> std::process::ExitCode {
    skillcomb::main()
}
