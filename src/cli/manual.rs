//! `queens completions` and `queens man`.

use std::io::{self, Write};

use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use super::status::{Failure, Outcome, Status};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  source <(queens completions bash)\n  queens completions fish > ~/.config/fish/completions/queens.fish"
)]
pub struct CompletionsArgs {
    /// The shell that will read it
    shell: Shell,
}

#[derive(Args)]
#[command(after_help = "Examples:\n  queens man | man -l -\n  queens man > ~/.local/share/man/man1/queens.1")]
pub struct ManArgs {}

impl CompletionsArgs {
    pub fn run(self, mut program: Command) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "queens", &mut script);
        print(&script)
    }
}

impl ManArgs {
    pub fn run(self, program: Command) -> Outcome {
        print(&page(program).map_err(Failure::output)?)
    }
}

/// One page for the program, with a section for each command.
fn page(program: Command) -> io::Result<Vec<u8>> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let (mut page, whole) = (Vec::new(), Man::new(program.clone()));
    whole.render_title(&mut page)?;
    whole.render_name_section(&mut page)?;
    whole.render_synopsis_section(&mut page)?;
    add_options_and_examples(&mut page, &program)?;
    for command in program.get_subcommands() {
        writeln!(page, ".SH \"QUEENS {}\"", command.get_name().to_uppercase())?;
        let mut sections = Vec::new();
        Man::new(command.clone()).render_synopsis_section(&mut sections)?;
        Man::new(command.clone()).render_description_section(&mut sections)?;
        add_options_and_examples(&mut sections, command)?;
        page.extend(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").bytes());
    }
    Ok(page)
}

fn add_options_and_examples(page: &mut Vec<u8>, command: &Command) -> io::Result<()> {
    Man::new(command.clone()).render_options_section(page)?;
    let examples = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    writeln!(page, ".PP\n.nf\n{}\n.fi", examples.replace('\\', "\\e").replace('-', "\\-"))
}

fn print(text: &[u8]) -> Outcome {
    io::stdout().lock().write_all(text).map_err(Failure::output)?;
    Ok(Status::Done)
}
