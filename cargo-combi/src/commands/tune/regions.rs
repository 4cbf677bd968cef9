//! The source regions of an instrumented binary, and which of them a process ran.
//!
//! A region is a span of source that runs as a whole. The binary gives its count as a counter, or
//! as sums and differences of counters, and a profile gives the counters.

use std::collections::HashMap;
use std::fs;
use std::panic::{self, UnwindSafe};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use llvm_profparser::coverage_mapping::read_object_file;
use llvm_profparser::{Counter, CounterType, ExprKind, Expression, RegionKind};

/// The newest raw profile format that `llvm_profparser` knows, which is that of LLVM 23. It would
/// misread a later one without an error.
const NEWEST_FORMAT: u32 = 11;

const UNREADABLE: &str = "this toolchain's coverage format cannot be read; install a newer \
     cargo-combi, or tune with an older toolchain, as in `cargo +1.95 combi tune`";

/// The regions of one binary, numbered. All instances of a generic function share theirs.
pub(super) struct RegionMap {
    pub(super) regions: Vec<Region>,
    pub(super) functions: Vec<SourceFunction>,
    /// By the hashes of their names and of their code.
    instances: HashMap<(u64, u64), Instance>,
}

pub(super) struct Region {
    /// An index into [`RegionMap::functions`].
    pub(super) function: usize,
    pub(super) line: usize,
}

/// A function as it is written, with its closures.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct SourceFunction {
    pub(super) file: PathBuf,
    /// Its path, without generic arguments.
    pub(super) name: String,
}

/// One compiled copy of a function or closure.
struct Instance {
    expressions: Vec<Expression>,
    /// The number of each region, and how to count it.
    regions: Vec<(usize, Counter)>,
}

impl RegionMap {
    /// Reads the regions of the functions in `executable` that are `measured`.
    pub(super) fn read(
        executable: &Path,
        measured: impl Fn(&SourceFunction) -> bool,
    ) -> Result<Self> {
        let mapping = unpanicked(|| read_object_file(executable, NEWEST_FORMAT.into()))?;
        let mut map = Self {
            regions: Vec::new(),
            functions: Vec::new(),
            instances: HashMap::new(),
        };
        let (mut function_numbers, mut region_numbers) = (HashMap::new(), HashMap::new());
        let (mut file_lists, mut file_numbers) = (HashMap::new(), HashMap::new());
        for record in &mapping.cov_fun {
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
            if !measured(&function) {
                continue;
            }
            let file_count = file_numbers.len();
            let file = *file_numbers.entry(file.clone()).or_insert(file_count);
            let function = *function_numbers.entry(function).or_insert_with_key(|it| {
                map.functions.push(it.clone());
                map.functions.len() - 1
            });
            let code = record
                .regions
                .iter()
                .filter(|it| it.kind == RegionKind::Code);
            let regions = code.map(|region| {
                let (span, line) = (region.loc.clone(), region.loc.line_start);
                let number = *region_numbers.entry((file, span)).or_insert_with(|| {
                    map.regions.push(Region { function, line });
                    map.regions.len() - 1
                });
                (number, region.count)
            });
            let instance = Instance {
                regions: regions.collect(),
                expressions: record.expressions.clone(),
            };
            map.instances
                .insert((header.name_hash, header.fn_hash), instance);
        }
        Ok(map)
    }

    /// The regions that were run by the processes whose profiles are in `directory`, in order.
    pub(super) fn reached_in(&self, directory: &Path) -> Result<Vec<usize>> {
        let mut reached = vec![false; self.regions.len()];
        for file in fs::read_dir(directory)? {
            let bytes = fs::read(file?.path())?;
            // A process that was killed leaves an empty file.
            if !bytes.is_empty() {
                self.add_profile(&bytes, &mut reached)?;
            }
        }
        Ok((0..reached.len())
            .filter(|&region| reached[region])
            .collect())
    }

    fn add_profile(&self, bytes: &[u8], reached: &mut [bool]) -> Result<()> {
        // The format follows eight bytes of magic number.
        let format = bytes
            .get(8..)
            .and_then(<[u8]>::first_chunk)
            .context(UNREADABLE)?;
        ensure!(
            u64::from_ne_bytes(*format) as u32 <= NEWEST_FORMAT,
            UNREADABLE
        );

        let profile = unpanicked(|| Ok(llvm_profparser::parse_bytes(bytes)?))?;
        for record in profile.records() {
            let counters = &record.record.counts;
            if counters.iter().any(|&count| count > 0)
                && let Some(key) = record.name_hash.zip(record.hash)
                && let Some(instance) = self.instances.get(&key)
            {
                let mut known = vec![None; instance.expressions.len()];
                for &(region, counter) in &instance.regions {
                    reached[region] |= instance.evaluate(counter, counters, &mut known) > 0;
                }
            }
        }
        Ok(())
    }
}

impl Instance {
    /// `known` remembers the expressions that have been evaluated, which share their terms.
    fn evaluate(&self, counter: Counter, counters: &[u64], known: &mut [Option<i64>]) -> i64 {
        let id = counter.id as usize;
        match counter.kind {
            CounterType::Zero => 0,
            CounterType::ProfileInstrumentation => counters.get(id).map_or(0, |&it| it as i64),
            CounterType::Expression(kind) => known[id].unwrap_or_else(|| {
                let Expression { lhs, rhs, .. } = self.expressions[id];
                let [left, right] = [lhs, rhs].map(|it| self.evaluate(it, counters, known));
                *known[id].insert(match kind {
                    ExprKind::Add => left.saturating_add(right),
                    ExprKind::Subtract => left.saturating_sub(right),
                })
            }),
        }
    }
}

/// `llvm_profparser` meets some unknown formats with an error, and others with a panic.
fn unpanicked<T>(read: impl FnOnce() -> Result<T> + UnwindSafe) -> Result<T> {
    let result = panic::catch_unwind(read).unwrap_or_else(|_| Err(anyhow!("the reader panicked")));
    result.context(UNREADABLE)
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

    #[test]
    fn a_profile_that_cannot_be_read_gets_the_remedy() {
        let map = RegionMap {
            regions: Vec::new(),
            functions: Vec::new(),
            instances: HashMap::new(),
        };
        let header = |format: u32| [0xff6c_7072_6f66_7281, format.into()].map(u64::to_ne_bytes);
        let future = [header(NEWEST_FORMAT + 1).as_flattened(), &[0; 200]].concat();
        for bytes in [&future[..], header(NEWEST_FORMAT).as_flattened(), b"short"] {
            let error = map.add_profile(bytes, &mut []).unwrap_err();
            assert_eq!(error.to_string(), UNREADABLE);
        }
    }
}
