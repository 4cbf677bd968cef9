//! The regions of source in instrumented programs, and the counters that tell whether each has run.
//!
//! A region is a span of source that runs as a whole, such as one arm of an `if`. Not every region
//! has a counter of its own: an `else` arm has run as often as its `if`, less the other arm. So a
//! program gives each region's count as a counter, or as sums and differences of counters.

use std::cell::Cell;
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::panic::{self, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Once;

use anyhow::{Context, Result, anyhow};
use fixedbitset::FixedBitSet;
use llvm_profparser::coverage_mapping::{SectionReadError, read_object_file};
use llvm_profparser::{FunctionRecordV3, RegionKind, SourceLocation};

use super::instance::Instance;
use super::instrument::InstrumentedBuild;
use super::test_code::TestCode;
use crate::function::Function;

/// The newest raw profile format that `llvm_profparser` knows, which is that of LLVM 23. It would
/// misread a later one without an error.
pub(super) const NEWEST_FORMAT: u32 = 11;

pub(super) const UNREADABLE: &str = "this toolchain's coverage format cannot be read; install a \
     newer cargo-combi, or tune with an older toolchain, as in `cargo +1.95 combi tune`";

/// Some regions, by their indices in [`MeasuredCode::regions`].
pub(crate) type RegionSet = FixedBitSet;

/// The regions of a whole build, numbered. A span of source is one region, however many programs
/// hold it, and for however many types it was compiled.
#[derive(Default)]
pub(crate) struct MeasuredCode {
    pub(crate) regions: Vec<Region>,
    pub(crate) functions: Vec<SourceFunction>,
    /// The regions that are not in the tests' helpers.
    pub(crate) under_test: RegionSet,
    /// The compiled copies of each function, keyed by the hash of the name and the hash of the
    /// code.
    instances: HashMap<(u64, u64), Instance>,
}

pub(crate) struct Region {
    /// An index into [`MeasuredCode::functions`].
    pub(crate) function: usize,
    /// From 1.
    pub(crate) lines: RangeInclusive<usize>,
}

/// A function as it is written, with its closures.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct SourceFunction {
    /// An absolute path.
    pub(crate) file: PathBuf,
    /// Its path, without generic arguments.
    pub(crate) name: String,
}

/// The index that each file, function and region has been given so far.
#[derive(Default)]
struct RegionNumbers {
    files: HashMap<PathBuf, usize>,
    functions: HashMap<SourceFunction, usize>,
    regions: HashMap<(usize, SourceLocation), u32>,
}

impl MeasuredCode {
    /// Reads the test binaries of `functions`, and whatever else of the build those could run.
    pub(crate) fn read(functions: &[&Function], build: &InstrumentedBuild) -> Result<Self> {
        let mut programs: Vec<&Path> = functions.iter().map(|it| &*it.binary.executable).collect();
        programs.extend(build.loadable_files());
        programs.sort_unstable();
        programs.dedup();

        let tests = TestCode::of(functions, build);
        let (mut code, mut numbering) = (Self::default(), RegionNumbers::default());
        for program in programs {
            code.add_program(program, &tests, &mut numbering)?;
        }
        let is_helper = |(function, lines): (&SourceFunction, RangeInclusive<usize>)| {
            tests.is_helper(function, *lines.start(), *lines.end())
        };
        let functions = code.functions.iter().zip(code.lines_of_functions());
        let helpers: Vec<bool> = functions.map(is_helper).collect();
        let regions = 0..code.regions.len();
        code.under_test = regions
            .filter(|&it| !helpers[code.regions[it].function])
            .collect();
        Ok(code)
    }

    /// For each function, the lines from its first region to its last.
    pub(crate) fn lines_of_functions(&self) -> Vec<RangeInclusive<usize>> {
        let mut extents = vec![(usize::MAX, 0); self.functions.len()];
        for Region { function, lines } in &self.regions {
            let (first, last) = &mut extents[*function];
            *first = (*first).min(*lines.start());
            *last = (*last).max(*lines.end());
        }
        let extents = extents.into_iter();
        extents.map(|(first, last)| first..=last).collect()
    }

    fn add_program(
        &mut self,
        path: &Path,
        tests: &TestCode,
        numbers: &mut RegionNumbers,
    ) -> Result<()> {
        let mapping = match unpanicked(|| read_object_file(path, NEWEST_FORMAT.into())) {
            // None of its code is instrumented.
            Err(error)
                if matches!(
                    error.downcast_ref(),
                    Some(SectionReadError::MissingSection(_))
                ) =>
            {
                return Ok(());
            }
            mapping => mapping.context(UNREADABLE)?,
        };
        let mut file_lists = HashMap::new();
        for record in mapping.cov_fun.iter() {
            let header = &record.header;
            let files = file_lists
                .entry(header.filenames_ref)
                .or_insert_with(|| mapping.get_files_from_id(header.filenames_ref));
            let file = record.regions.first().and_then(|it| files.get(it.file_id));
            let (Some(file), Some(symbol)) = (file, mapping.prof_names.get(&header.name_hash))
            else {
                continue;
            };
            let function = SourceFunction {
                file: file.clone(),
                name: plain_name(&format!("{:#}", rustc_demangle::demangle(symbol))),
            };
            if !tests.is_test(&function) {
                self.add_instance(function, record, numbers);
            }
        }
        Ok(())
    }

    fn add_instance(
        &mut self,
        function: SourceFunction,
        record: &FunctionRecordV3,
        numbers: &mut RegionNumbers,
    ) {
        let next_file = numbers.files.len();
        let file = *numbers
            .files
            .entry(function.file.clone())
            .or_insert(next_file);
        let function = *numbers.functions.entry(function).or_insert_with_key(|it| {
            self.functions.push(it.clone());
            self.functions.len() - 1
        });
        let mut counts = Vec::new();
        for region in record
            .regions
            .iter()
            .filter(|it| it.kind == RegionKind::Code)
        {
            let span = &region.loc;
            let number = numbers
                .regions
                .entry((file, span.clone()))
                .or_insert_with(|| {
                    let lines = span.line_start..=span.line_end;
                    self.regions.push(Region { function, lines });
                    self.regions.len() as u32 - 1
                });
            counts.push((region.count, *number));
        }
        let instance = Instance::new(&record.expressions, &counts);
        let hashes = (record.header.name_hash, record.header.fn_hash);
        self.instances.insert(hashes, instance);
    }

    /// Adds to `reached` the regions that ran, given the `counters` of the function with these hashes.
    pub(super) fn add_reached(
        &self,
        hashes: (u64, u64),
        counters: &[u64],
        reached: &mut RegionSet,
    ) {
        if counters.iter().any(|&count| count > 0)
            && let Some(instance) = self.instances.get(&hashes)
        {
            instance.add_reached(counters, reached);
        }
    }
}

/// Runs `read`, and turns a panic into an error, since `llvm_profparser` panics on some bad input.
pub(super) fn unpanicked<T>(read: impl FnOnce() -> Result<T> + UnwindSafe) -> Result<T> {
    thread_local!(static IS_READING: Cell<bool> = const { Cell::new(false) });
    static QUIET_HOOK: Once = Once::new();

    // A panic that is caught here is expected, and should not be printed.
    QUIET_HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_READING.get() {
                usual(panic);
            }
        }));
    });
    IS_READING.set(true);
    let result = panic::catch_unwind(read);
    IS_READING.set(false);
    result.unwrap_or_else(|_| Err(anyhow!("the reader panicked")))
}

/// A demangled name without its generic arguments, its trait and its closures.
fn plain_name(demangled: &str) -> String {
    let demangled = demangled.replace("->", "");
    // The brackets that open a name hold a type, as in `<Reader<R> as Iterator>::next`.
    let (mut plain, mut depth) = (String::new(), 0);
    let mut is_trait = false;
    for (at, character) in demangled.char_indices() {
        match character {
            '<' if plain.is_empty() => {}
            '<' => depth += 1,
            '>' if depth > 0 => depth -= 1,
            '>' => is_trait = false,
            ' ' if depth == 0 && demangled[at..].starts_with(" as ") => is_trait = true,
            _ if depth == 0 && !is_trait => plain.push(character),
            _ => {}
        }
    }
    let segments = plain
        .split("::")
        .filter(|it| !it.is_empty() && !it.starts_with('{'));
    segments.collect::<Vec<_>>().join("::")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_lose_their_generics_traits_and_closures() {
        for (demangled, plain) in [
            ("a::wrap::<&str>::{closure#0}", "a::wrap"),
            (
                "<a::Reader<&[u8]>>::read::<fn(u8) -> u8>",
                "a::Reader::read",
            ),
            (
                "<a::Rows<b::B<u8>> as c::Iterator<u8>>::next",
                "a::Rows::next",
            ),
            (
                "<<a::B as c::D>::visit::V as c::E>::go",
                "a::B::visit::V::go",
            ),
        ] {
            assert_eq!(plain_name(demangled), plain);
        }
    }
}
