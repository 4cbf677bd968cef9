//! What the callers of one run-time matrix run together, and what each pays for planning.
//! Build this without `--release`, as tests are.

use std::collections::BTreeSet;
use std::thread;

use budgeted_combinations::Matrix;
use budgeted_combinations::matrix::Axis;
use combi_benchmarks::{cost, recount};
use combi_core::Row;

const CALLERS: usize = 8;

/// Sets of callers with different names, since the names decide the rows.
const SUITES: usize = 25;

type Design = fn(&mut Matrix, &[Axis<usize>]);

fn main() {
    let ordered: Design =
        |matrix, axes| _ = matrix.forbid(|it| it.get(&axes[0]) > it.get(&axes[1]));
    let models: [(&str, &[usize], Design); 6] = [
        ("3^4 at 9 rows", &[3; 4], |matrix, _| _ = matrix.budget(9)),
        ("3^4 at 5 rows", &[3; 4], |matrix, _| _ = matrix.budget(5)),
        ("3 6 2, complete", &[3, 6, 2], |_, _| {}),
        ("4 3^2 2^3, complete", &[4, 3, 3, 2, 2, 2], |_, _| {}),
        ("3 4 3 2 with a rule, complete", &[3, 4, 3, 2], ordered),
        ("8 6 3 2 at 20 rows", &[8, 6, 3, 2], |matrix, _| {
            _ = matrix.budget(20)
        }),
    ];
    println!("optimised: {}", !cfg!(debug_assertions));
    // The first matrix of a process opens the run's records and clears away old ones.
    call(String::new(), &[2], |_, _| {});
    for (name, levels, design) in models {
        report(name, levels, design);
    }
}

fn report(name: &str, levels: &[usize], design: Design) {
    let (usual, usual_time) = call(String::new(), levels, |it, axes| design(it.seed(0), axes));
    let usual_pairs = recount::tuples(2, &usual);
    let (mut times, mut distinct, mut pairs, mut worse) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for suite in 0..SUITES {
        let mut together = BTreeSet::new();
        for caller in 0..CALLERS {
            let (rows, time) = call(format!("suite_{suite}::test_{caller}"), levels, design);
            worse +=
                usize::from(rows.len() > usual.len() || recount::tuples(2, &rows) < usual_pairs);
            times.push(time);
            together.extend(rows);
        }
        distinct.push(together.len() as u64);
        pairs.push(recount::tuples(2, &Vec::from_iter(together)));
    }
    times.sort_by(f64::total_cmp);
    println!(
        "{name}: alone {} rows, {usual_pairs} pairs, {usual_time:.1} ms; {CALLERS} callers: rows {}, \
         pairs {}; {worse} plans worse; a caller takes {:.1} ms in the median",
        usual.len(),
        spread(distinct),
        spread(pairs),
        times[times.len() / 2],
    );
}

/// The rows of a test with this name, and the milliseconds that `rows()` took to plan and record.
fn call(
    test: String,
    levels: &[usize],
    design: impl Fn(&mut Matrix, &[Axis<usize>]) + Sync,
) -> (Vec<Row>, f64) {
    let body = || {
        let mut matrix = Matrix::new();
        let factor = |(&level, name): (_, char)| matrix.factor(&name.to_string(), 0..level);
        let axes: Vec<_> = levels.iter().zip('a'..).map(factor).collect();
        design(&mut matrix, &axes);
        let (rows, time) = cost::of_work(|| matrix.rows());
        let values = rows.map(|row| axes.iter().map(|axis| *row.get(axis)).collect());
        (values.collect(), 1000.0 * time.as_secs_f64())
    };
    // libtest names a test's thread after it.
    thread::scope(|scope| {
        let thread = thread::Builder::new().name(test).spawn_scoped(scope, body);
        thread
            .expect("a thread starts")
            .join()
            .expect("the matrix runs")
    })
}

fn spread(mut numbers: Vec<u64>) -> String {
    numbers.sort_unstable();
    let (median, least) = (numbers[numbers.len() / 2], numbers[0]);
    format!("{median} (least {least})")
}
