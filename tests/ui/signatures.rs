use budgeted_combinations::budgeted_combinations;

#[budgeted_combinations]
struct NotAFunction;

#[budgeted_combinations]
fn no_factors() {}

#[serial_test::serial]
#[budgeted_combinations]
fn stripped(_a: bool) {}

#[serial_test::serial]
mod locked {
    #[budgeted_combinations::budgeted_combinations]
    fn passed_over(_a: bool) {}
}

#[budgeted_combinations]
async fn no_runtime(_a: bool) {}

#[budgeted_combinations]
fn nobody_fills(_a: bool, #[passthrough] #[values(1)] _pool: u8) {}

#[budgeted_combinations]
unsafe fn dangerous(_a: bool) {}

// The functions are still there after their errors.
const _: [fn(bool); 1] = [survives];

#[budgeted_combinations(budget =)]
fn survives(_a: bool) {}

struct Suite;

impl Suite {
    #[budgeted_combinations]
    fn method(&self, _a: bool) {}
}

fn main() {}
