//! Tests of the command, run as users run it.

mod browser;
mod compare;
mod features;
mod folder;
mod freeze;
mod gate;
mod generate;
mod isolate;
mod large;
mod location;
mod matrices;
mod matrix_runs;
mod measure;
mod models;
mod nextest;
mod project;
mod replay;
mod report;
mod run;
mod runs;
mod selection;
mod stored;
mod summary;
mod tune;
mod usage;
