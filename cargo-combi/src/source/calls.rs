//! Adding a call, such as `keep("…")`, to a run-time matrix.

use anyhow::{Result, bail, ensure};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Block, Expr, FnArg, Ident, ItemFn, Pat, Stmt};

use super::attribute::last_word;
use super::tokens::{flatten, has_variable, is_punct, is_word};
use super::{Edit, RustFile};

/// The methods that give a matrix a factor.
pub(super) const DECLARING: [&str; 2] = ["factor", "labelled"];
/// The methods that plan its rows.
const RUNNING: [&str; 4] = ["rows", "run", "run_async", "tests"];

/// The edit that puts `name.call;` after the `let mut name = Matrix::new();` on `line`.
pub(super) fn edits(file: &RustFile, line: usize, call: &str) -> Result<Vec<Edit>> {
    let matrix = MatrixVariable::on_line(file, line)?;
    Ok(vec![matrix.call_after(file, 0, call)])
}

/// Like `edits`, for a call that names values, as `pin` does. That panics unless the matrix has
/// those values by then, so it goes just before the statement that runs the matrix.
pub(super) fn edits_after_factors(file: &RustFile, line: usize, call: &str) -> Result<Vec<Edit>> {
    let matrix = MatrixVariable::on_line(file, line)?;
    let statements = matrix.statements;
    let run = statements.iter().position(|it| matrix.calls(it, &RUNNING));
    let Some(run) = run.filter(|&at| at > 0 && !matrix.calls(&statements[at], &DECLARING)) else {
        bail!("the call must follow the last factor, and it is not clear where that is");
    };
    for statement in &statements[..run] {
        let is_used = |parameter: &String| has_variable(statement, parameter);
        ensure!(
            !matrix.calls(statement, &DECLARING) || !matrix.parameters.iter().any(is_used),
            "a factor depends on the function's parameters, so other callers may lack these values"
        );
    }
    Ok(vec![matrix.call_after(file, run - 1, call)])
}

/// The variable of a `let mut name = Matrix::new();`.
struct MatrixVariable<'a> {
    name: &'a Ident,
    /// That `let`, and the rest of its block.
    statements: &'a [Stmt],
    /// The parameters of the function around it.
    parameters: Vec<String>,
}

impl<'a> MatrixVariable<'a> {
    fn on_line(file: &'a RustFile, line: usize) -> Result<Self> {
        let mut finder = MatrixFinder {
            line,
            parameters: Vec::new(),
            found: Vec::new(),
        };
        finder.visit_file(&file.syntax);
        ensure!(
            finder.found.len() == 1,
            "that line is not one statement of the form `let mut matrix = Matrix::new();`"
        );
        Ok(finder.found.remove(0))
    }

    /// Whether the statement uses this variable, and calls one of these methods.
    fn calls(&self, statement: &Stmt, methods: &[&str]) -> bool {
        let tokens = flatten(statement);
        let mut pairs = tokens.windows(2);
        has_variable(statement, &self.name.to_string())
            && pairs.any(|it| is_punct(&it[0], '.') && methods.iter().any(|m| is_word(&it[1], m)))
    }

    /// The edit that puts `name.call;` after the statement with this index.
    fn call_after(&self, file: &RustFile, index: usize, call: &str) -> Edit {
        let (name, range) = (self.name, file.range(&self.statements[index]));
        let next_line = file.next_line_start(range.end);
        let rest = file.text[range.end..next_line].trim();
        if rest.is_empty() || rest.starts_with("//") {
            let (indentation, newline) = (file.indentation(range.start), file.newline());
            Edit::insert(next_line, format!("{indentation}{name}.{call};{newline}"))
        } else {
            Edit::insert(range.end, format!(" {name}.{call};"))
        }
    }
}

/// Finds the statements that make a matrix on one line.
struct MatrixFinder<'a> {
    line: usize,
    /// The parameters of the function that is being visited.
    parameters: Vec<String>,
    found: Vec<MatrixVariable<'a>>,
}

impl<'a> Visit<'a> for MatrixFinder<'a> {
    fn visit_item_fn(&mut self, function: &'a ItemFn) {
        let name = |input: &FnArg| match input {
            FnArg::Typed(parameter) => match &*parameter.pat {
                Pat::Ident(variable) => Some(variable.ident.to_string()),
                _ => None,
            },
            FnArg::Receiver(_) => None,
        };
        let own = function.sig.inputs.iter().filter_map(name).collect();
        let outer = std::mem::replace(&mut self.parameters, own);
        visit::visit_item_fn(self, function);
        self.parameters = outer;
    }

    fn visit_block(&mut self, block: &'a Block) {
        for (index, statement) in block.stmts.iter().enumerate() {
            if let Some(name) = new_matrix(statement, self.line) {
                self.found.push(MatrixVariable {
                    name,
                    statements: &block.stmts[index..],
                    parameters: self.parameters.clone(),
                });
            }
        }
        visit::visit_block(self, block);
    }
}

/// The statement's variable, if it is a `let mut name = Matrix::new();` on `line`.
fn new_matrix(statement: &Stmt, line: usize) -> Option<&Ident> {
    let Stmt::Local(statement) = statement else {
        return None;
    };
    let pattern = match &statement.pat {
        Pat::Type(typed) => &typed.pat,
        pattern => pattern,
    };
    if let Pat::Ident(variable) = pattern
        && variable.mutability.is_some()
        && statement.attrs.is_empty()
        && let Some(Expr::Call(call)) = statement.init.as_ref().map(|it| &*it.expr)
        && let Expr::Path(function) = &*call.func
        && call.span().start().line == line
        && ["new", "default"].contains(&last_word(&function.path).as_str())
        && function.path.segments.iter().any(|it| it.ident == "Matrix")
    {
        return Some(&variable.ident);
    }
    None
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    fn added(statements: &str) -> Option<String> {
        let text = format!("fn f() {{\n{statements}\n}}");
        let file = RustFile::parse(Path::new("a.rs"), text.clone()).unwrap();
        let edited = Edit::apply(&text, edits(&file, 2, "fixed()").ok()?);
        Some(edited["fn f() {\n".len()..edited.len() - "\n}".len()].to_owned())
    }

    #[test]
    fn a_call_follows_the_statement_that_makes_the_matrix() {
        assert_eq!(
            added("  let mut m = combi::Matrix::new(); // why").as_deref(),
            Some("  let mut m = combi::Matrix::new(); // why\n  m.fixed();")
        );
        assert_eq!(
            added("let mut m: Matrix = Matrix::new(); go(m);").as_deref(),
            Some("let mut m: Matrix = Matrix::new(); m.fixed(); go(m);")
        );
        for other in ["go(Matrix::new());", "let mut m = Vec::new();"] {
            assert_eq!(added(other), None);
        }
    }

    #[test]
    fn a_pin_follows_the_factors_or_is_left_to_the_user() {
        let pinned = |statements: &str| {
            let text = format!("fn f(sizes: &[u8]) {{ let mut m = Matrix::new(); {statements} }}");
            let file = RustFile::parse(Path::new("a.rs"), text.replace(" m.pin();", "")).unwrap();
            let edits = edits_after_factors(&file, 1, "pin()").ok()?;
            Some(Edit::apply(&file.text, edits) == text)
        };
        for statements in [
            "let a = m.factor(A, [1]); m.pin(); for row in m.rows() { go(sizes) }",
            "declare(&mut m); other.run(); m.pin(); m.name(N).run(|row| go(row))",
        ] {
            assert_eq!(pinned(statements), Some(true), "{statements}");
        }
        for statements in [
            "m.factor(A, [1]); m",
            "if on { m.factor(A, [1]); m.run(go) }",
            "m.factor(A, sizes.to_vec()); m.run(go)",
        ] {
            assert_eq!(pinned(statements), None, "{statements}");
        }
    }
}
