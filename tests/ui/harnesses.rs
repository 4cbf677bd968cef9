use budgeted_combinations::budgeted_combinations;
use tokio::test as task;

#[budgeted_combinations]
#[task]
async fn undeclared(_a: bool, _b: bool) {}

#[budgeted_combinations(test = task)]
fn absent(_a: bool) {}

#[budgeted_combinations]
#[divan::bench]
fn benchmark(_a: bool) {}

#[budgeted_combinations(test = divan::bench)]
#[divan::bench]
fn without_bencher(_a: bool) {}

#[budgeted_combinations(test = "task", names = "value", fixed = 1, snapshots(all))]
fn spellings(_a: bool) {}

#[budgeted_combinations(test = task)]
#[task]
async fn declared(_a: bool) {}

fn main() {}
