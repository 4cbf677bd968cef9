//! Adding a call, such as `keep("…")`, to a run-time matrix.

use anyhow::{Result, bail};
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, Local, Pat};

use super::attribute::last_word;
use super::{Edit, RustFile};

/// The edit that puts `name.call;` after the `let mut name = Matrix::new();` on `line`.
pub(super) fn edits(file: &RustFile, line: usize, call: &str) -> Result<Vec<Edit>> {
    let mut finder = MatrixFinder {
        line,
        found: Vec::new(),
    };
    finder.visit_file(&file.syntax);
    let [(statement, name)] = finder.found[..] else {
        bail!("that line is not one statement of the form `let mut matrix = Matrix::new();`");
    };
    let range = file.range(statement);
    let next_line = file.next_line_start(range.end);
    let rest = file.text[range.end..next_line].trim();
    Ok(vec![if rest.is_empty() || rest.starts_with("//") {
        let (indentation, newline) = (file.indentation(range.start), file.newline());
        Edit::insert(next_line, format!("{indentation}{name}.{call};{newline}"))
    } else {
        Edit::insert(range.end, format!(" {name}.{call};"))
    }])
}

/// Finds the statements that make a matrix on one line, each with its variable.
struct MatrixFinder<'a> {
    line: usize,
    found: Vec<(&'a Local, &'a Ident)>,
}

impl<'a> Visit<'a> for MatrixFinder<'a> {
    fn visit_local(&mut self, statement: &'a Local) {
        let pattern = match &statement.pat {
            Pat::Type(typed) => &typed.pat,
            pattern => pattern,
        };
        if let Pat::Ident(variable) = pattern
            && variable.mutability.is_some()
            && statement.attrs.is_empty()
            && let Some(Expr::Call(call)) = statement.init.as_ref().map(|it| &*it.expr)
            && let Expr::Path(function) = &*call.func
            && call.span().start().line == self.line
            && ["new", "default"].contains(&last_word(&function.path).as_str())
            && function.path.segments.iter().any(|it| it.ident == "Matrix")
        {
            self.found.push((statement, &variable.ident));
        }
        visit::visit_local(self, statement);
    }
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
}
