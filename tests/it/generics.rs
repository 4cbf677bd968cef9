//! Factors that change the body's types.

use std::any::type_name;
use std::fmt::Debug;
use std::str::FromStr;

use budgeted_combinations::budgeted_combinations;

#[budgeted_combinations(forbid(T == Vec<u8> && N > 1), forbid(matches!(T, &str | pair) && N == 1))]
fn types_and_consts<
    #[types(u8, Vec<u8>, &str, pair = (u8, u8))] T: Default + Debug,
    #[values(1, 1 + 1)] const N: usize,
>(
    #[values(std::array::from_fn(|_| T::default()))] array: [T; N],
) {
    saw!(array);
}

#[test]
fn types_and_consts_are_factors_that_values_and_constraints_can_name() {
    let run = rerun!("types_and_consts").passes();
    assert_eq!(
        run.seen(),
        [r#"["", ""]"#, "[(0, 0), (0, 0)]", "[0, 0]", "[0]", "[[]]"]
    );
    assert!(
        run.names()[4].starts_with("t_vec_u8_n_1_array"),
        "{:?}",
        run.names()
    );
}

#[budgeted_combinations]
fn mixed<T>(#[values(1u8, "a")] first: T, #[values(2.5, Some(()))] second: impl Debug)
where
    T: Debug,
{
    saw!(first, second);
}

#[test]
fn values_may_differ_in_type() {
    assert_eq!(
        rerun!("mixed").passes().seen(),
        [r#""a" 2.5"#, r#""a" Some(())"#, "1 2.5", "1 Some(())"]
    );
}

/// `u8: From<u32>` does not hold, so that instance must not be compiled.
#[budgeted_combinations(forbid(Narrow == u32 && Wide == u8))]
fn widens<#[types(u8, u32)] Narrow, #[types(u8, u64)] Wide: From<Narrow> + Debug>(
    #[values(0, 7)] n: Narrow,
) {
    saw!(type_name::<Narrow>(), Wide::from(n));
}

#[test]
fn a_forbidden_instance_is_never_compiled() {
    assert_eq!(rerun!("widens").passes().combinations(&[0, 1]), 4);
}

#[budgeted_combinations]
#[tokio::test]
async fn returns_its_own_error<#[types(u8, f32)] T: FromStr<Err: Debug>, const TRIM: bool>(
    #[values("1", "20")] text: String,
) -> Result<(), T::Err> {
    tokio::task::yield_now().await;
    (if TRIM { text.trim() } else { &text })
        .parse::<T>()
        .map(drop)
}

#[budgeted_combinations]
fn projects<#[types(Vec<u8>, Option<u64>)] C: IntoIterator<Item: Debug>>(
    #[values(1, 2)] item: C::Item,
) {
    assert!(matches!(&*format!("{item:?}"), "1" | "2"));
}

#[budgeted_combinations(budget = 3)]
fn spare_instances<#[types(u8, u16, u32)] T, #[range(0..4)] const N: usize>() {
    saw!(size_of::<T>(), N);
}

#[budgeted_combinations(budget = 9)]
fn too_many_instances<#[range(0..9)] const M: usize, #[range(0..9)] const N: usize>(_flag: bool) {
    saw!(M, N);
}

/// These call the dispatcher as a replay does.
#[test]
fn unplanned_instances_can_be_replayed_unless_there_are_many() {
    for row in [&[0, 0], &[0, 1], &[0, 2], &[0, 3], &[2, 0], &[2, 3]] {
        spare_instances::__Combi::dispatch(row);
    }
    let compiled = |n| {
        std::panic::catch_unwind(|| too_many_instances::__Combi::dispatch(Vec::leak(vec![0, n, 0])))
            .is_ok()
    };
    assert_eq!((0..9).filter(|&n| compiled(n)).count(), 1);
}

#[budgeted_combinations(budget = 1)]
fn two_arguments<
    #[types(Result<u8, u8>, labelled = Result<u16, u8>, Result<u32, u8>)]
    #[except(Result<u8, u8>)]
    #[weights(Result<u32, u8> = 2, labelled = 3)] T,
>() {
    saw!(size_of::<T>());
}

#[test]
fn a_type_with_a_comma_can_have_a_label_or_a_weight() {
    let run = rerun!("two_arguments").passes().says("1 of 2 values");
    assert_eq!((run.names(), run.seen()), (vec!["t_labelled"], vec!["4"]));
}

#[budgeted_combinations]
fn borrows<'a, #[types(dyn Debug + Sync, &'a str)] T: Debug + ?Sized + 'a>(
    #[values(&"a")] value: &'a T,
) {
    assert_eq!(format!("{value:?}"), r#""a""#);
}
