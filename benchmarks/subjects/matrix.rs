//! How a subject of the `faults` benchmark states its matrix.

/// Lists the values of each parameter of a function, which returns all that it saw as text.
macro_rules! matrix {
    ($function:ident { $($factor:ident: [$($value:expr),+ $(,)?]),+ $(,)? }) => {
        /// The name of each factor, and how many values it has.
        pub const FACTORS: &[(&str, usize)] =
            &[$((stringify!($factor), [$(stringify!($value)),+].len())),+];

        /// Runs the row with these value indices.
        pub fn run(row: &[usize]) -> String {
            let &[$($factor),+] = row else {
                panic!("a row has one index for each factor");
            };
            $function($([$($value),+].into_iter().nth($factor).unwrap()),+)
        }
    };
}
