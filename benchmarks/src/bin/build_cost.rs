//! What a user pays to compile: a cold build beside rstest's, and a rebuild beside plain tests.
//! Every package holds 25 tests of the same body. combi comes from the last commit, which cargo
//! builds as it would a release.

use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use combi_benchmarks::scratch::{Package, median};
use combi_scratch::checkout;

const EDITS: usize = 15;

/// What most projects already build, with much of what a macro needs.
const USUAL_DEPENDENCIES: &str = "[dependencies]
serde = { version = '1', features = ['derive'] }
tokio = { version = '1', features = ['macros', 'rt'] }
";

#[derive(Parser)]
struct Args {
    /// How many cold builds of each package to take the median of
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..))]
    builds: u8,
}

/// One way to write the 25 tests.
struct Suite {
    name: &'static str,
    dependency: String,
    source: String,
}

impl Suite {
    fn new(name: &'static str, dependency: &str, source: String) -> Self {
        let dependency = format!("[dev-dependencies]\n{dependency}");
        Self {
            name,
            dependency,
            source,
        }
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    let from_git = format!(
        "budgeted-combinations.git = 'file://{}'",
        checkout().display()
    );
    let suites = [
        Suite::new("plain tests", "", plain_tests(0)),
        Suite::new("rstest", "rstest = '0.29'", with_rstest()),
        Suite::new("combi", &from_git, budgeted(0)),
    ];
    cold_builds(&suites, args.builds)?;

    let plain = Package::new("")?.rebuild(EDITS, plain_tests)?;
    let combi = Package::new(&suites[2].dependency)?.rebuild(EDITS, budgeted)?;
    println!("rebuild\tCPU seconds\nplain tests\t{plain:.2?}\ncombi\t{combi:.2?}");
    Ok(())
}

/// Prints what each suite adds to the first one's cold build, and as a share of what the second adds.
fn cold_builds(suites: &[Suite], builds: u8) -> Result<()> {
    let mut times = vec![Vec::new(); suites.len()];
    // In turns, so that a busy moment weighs on all.
    for _ in 0..builds {
        for (suite, times) in suites.iter().zip(&mut times) {
            let package = Package::new(&format!("{USUAL_DEPENDENCIES}{}", suite.dependency))?;
            times.push(package.build(&suite.source)?);
        }
    }
    let times: Vec<Duration> = times.into_iter().map(median).collect();
    let added = |time: Duration| time.saturating_sub(times[0]).as_secs_f64();
    println!("cold build\tCPU seconds\tadded\tof what rstest adds");
    for (suite, &time) in suites.iter().zip(&times) {
        let (name, extra) = (suite.name, added(time));
        println!(
            "{name}\t{time:.1?}\t{extra:.1}\t{:.2}",
            extra / added(times[1])
        );
    }
    Ok(())
}

const CODEC: &str = "enum Codec { Raw, Lz4, Zstd, Brotli, Snappy }";

fn body(edit: usize) -> String {
    format!("{{ assert!(codec as usize + usize::from(dictionary) + page + threads > {edit}); }}")
}

fn budgeted(edit: usize) -> String {
    format!(
        "use budgeted_combinations::{{Factor, budgeted_combinations}};
        #[derive(Factor)] {CODEC}
        #[budgeted_combinations(budget = 25, forbid(codec == Raw && dictionary))]
        fn rows(
            codec: Codec,
            dictionary: bool,
            #[values(512, 4096, 1 << 20)] page: usize,
            #[range(1..=4)] threads: usize,
        ) {}",
        body(edit),
    )
}

fn plain_tests(edit: usize) -> String {
    let test = |row: usize| {
        let codec = ["Raw", "Lz4", "Zstd", "Brotli", "Snappy"][row % 5];
        format!("#[test] fn row_{row}() {{ check(Codec::{codec}, true, 512, {row}) }}\n")
    };
    let tests: String = (0..25).map(test).collect();
    format!(
        "{CODEC} fn check(codec: Codec, dictionary: bool, page: usize, threads: usize) {} {tests}",
        body(edit)
    )
}

const CODECS: &str = "Codec::Raw, Codec::Lz4, Codec::Zstd, Codec::Brotli, Codec::Snappy";

fn with_rstest() -> String {
    format!(
        "{CODEC} #[rstest::rstest]
        fn rows(
            #[values({CODECS})] codec: Codec,
            #[values(true)] dictionary: bool,
            #[values(512)] page: usize,
            #[values(1, 2, 3, 4, 5)] threads: usize,
        ) {}",
        body(0),
    )
}
