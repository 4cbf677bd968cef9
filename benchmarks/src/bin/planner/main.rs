//! The default planner beside its peers. Every plan is checked and recounted independently.

mod feature_models;
mod peers;
mod pict;
mod plot;
mod scale;
mod suite;
mod trial;
mod triples;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};

use suite::Suite;

#[derive(Parser)]
struct Args {
    /// The folder with pairwise.tsv, sizes.tsv, triples.tsv, large.tsv and the models that they name
    models: PathBuf,
    /// What to measure; by default, everything
    sections: Vec<Section>,
    /// A PICT executable to time beside `cargo-combi`, which must be built in the same profile
    #[arg(long)]
    pict: Option<PathBuf>,
    /// Only models whose name holds this text; repeatable
    #[arg(long)]
    only: Vec<String>,
    /// Draw coverage against budget to this SVG file, and measure nothing else
    #[arg(long)]
    plot: Option<PathBuf>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

#[derive(Clone, Copy, ValueEnum)]
enum Section {
    Quick,
    Normal,
    Thorough,
    Sizes,
    Rounds,
    Large,
    Triples,
    TriplesThorough,
    FeatureModels,
    FeatureModelsThorough,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let suite = Suite {
        folder: args.models,
        only: args.only,
        seed: args.seed,
    };
    if let Some(output) = &args.plot {
        return plot::draw(&suite, args.pict.as_deref(), output);
    }
    let chosen = if args.sections.is_empty() {
        Section::value_variants()
    } else {
        &args.sections
    };
    chosen.iter().try_for_each(|section| match section {
        Section::Quick => peers::quick(&suite, args.pict.as_deref()),
        Section::Normal => peers::normal(&suite),
        Section::Thorough => peers::thorough(&suite),
        Section::Sizes => peers::sizes(&suite),
        Section::Rounds => peers::rounds(&suite),
        Section::Large => scale::large(&suite),
        Section::Triples => triples::normal(&suite),
        Section::TriplesThorough => triples::thorough(&suite),
        Section::FeatureModels => feature_models::normal(&suite),
        Section::FeatureModelsThorough => feature_models::thorough(&suite),
    })
}
