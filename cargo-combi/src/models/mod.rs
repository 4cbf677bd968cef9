//! What the subcommands share that plan or measure a model outside any test.

pub(crate) mod holders;
pub(crate) mod model_args;
pub(crate) mod plan_args;
