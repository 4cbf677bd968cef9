//! Runs every row of a subject. It prints the factors, and then a line for each row: a hash of what
//! the row saw, or `panic`. The last factor varies fastest.

#[macro_use]
mod matrix;
mod subject;

use std::hash::{DefaultHasher, Hasher};
use std::io::{self, BufWriter, Write};
use std::panic;

fn main() -> io::Result<()> {
    panic::set_hook(Box::new(|_| {}));
    let mut out = BufWriter::new(io::stdout());
    for (name, levels) in subject::FACTORS {
        write!(out, "{name}={levels} ")?;
    }
    writeln!(out)?;

    let mut row = vec![0; subject::FACTORS.len()];
    loop {
        match panic::catch_unwind(|| subject::run(&row)) {
            Ok(seen) => {
                let mut hasher = DefaultHasher::new();
                hasher.write(seen.as_bytes());
                writeln!(out, "{:x}", hasher.finish())?;
            }
            Err(_) => writeln!(out, "panic")?,
        }
        let has_more = |&factor: &usize| row[factor] + 1 < subject::FACTORS[factor].1;
        let Some(factor) = (0..row.len()).rfind(has_more) else {
            return out.flush();
        };
        row[factor] += 1;
        row[factor + 1..].fill(0);
    }
}
