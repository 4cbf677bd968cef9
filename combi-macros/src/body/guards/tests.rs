//! Which returns are guards, and what their conditions are.

use super::*;
use crate::tokens::spacing;

/// The condition of each guard in the body, or `?` where it cannot be told.
fn guards(body: &str) -> Vec<String> {
    let signature = syn::parse_quote!(fn f(a: bool, b: bool, c: Codec, n: Option<u8>, mut m: u8));
    let private = quote!(private);
    let mut walk = GuardFinder {
        private: &private,
        guards: Vec::new(),
    };
    let tokens: TokenStream = body.parse().unwrap();
    Block::parse_within.parse2(tokens.clone()).expect(body);
    if let Some(marked) = walk.body(tokens, BodyPlace::start(&signature)) {
        Block::parse_within.parse2(marked).expect(body);
    }
    let text = |guard: &Guard| {
        guard
            .condition
            .as_ref()
            .map_or("?".to_owned(), spacing::of_expression)
    };
    walk.guards.iter().map(text).collect()
}

#[test]
fn a_guard_is_found_with_its_condition() {
    for (body, conditions) in [
        ("if a && b { return; } run(a);", &["a && b"][..]),
        (
            "if a { return Ok(()); } if b { return ExitCode::SUCCESS }",
            &["a", "b"],
        ),
        (
            "if a || b { if c == Raw { println!(\"{a}\"); return } }",
            &["(a || b) && c == Raw"],
        ),
        (
            "if a { run(a) } else if b { return } else { run(b) }",
            &["!a && b"],
        ),
        ("if !a { run(a) } else { return }", &["a"]),
        (
            "let bad = a || b; let both = bad && c == Raw; if both { return }",
            &["(a || b) && c == Raw"],
        ),
        (
            "let Some(n) = n else { return }; if a { return }",
            &["n.is_none()", "a"],
        ),
        (
            "let Zstd(level) = c else { return };",
            &["!matches!(c, Zstd(_))"],
        ),
        (
            "if let Raw | Lz4 = &c && a { return }",
            &["matches!(c, Raw | Lz4) && a"],
        ),
        (
            "match c { Raw => run(a), Lz4 if b => return, _ => {} }",
            &["matches!(c, Lz4) && b"],
        ),
        (
            "let x = match c { Raw => 1, _ => return };",
            &["!matches!(c, Raw)"],
        ),
        (
            "match (a, b) { (true, false) => return, _ => run(a) }",
            &["a && !b"],
        ),
        (
            "init(); let dir = tempdir().unwrap(); let x = Config::new(c); if a { return }",
            &["a"],
        ),
        (
            "fn inner() { return } let f = || { return }; m += 1; if a { return }",
            &["a"],
        ),
        (
            "let x = match open() { Ok(x) => x, Err(Absent) => return, _ => panic!() };",
            &["matches!(open(), Err(Absent))"],
        ),
        (
            "let Some(x): Option<u8> = find(a) else { return };",
            &["!matches!(find(a), Some(_): Option<_>)"],
        ),
        (
            "let mut o = new(); o.set_codec(c); if a { return println!() }",
            &["a"],
        ),
        ("rt().block_on(async { if a { return } run(b) })", &["a"]),
        (
            "timeout(t, async move { if a { return } }).await.unwrap();",
            &["a"],
        ),
        (
            "with_server(c, |s| async { let Some(n) = n else { return }; });",
            &["n.is_none()"],
        ),
        (
            "for x in all() { if a && b { continue } run(x) }",
            &["a && b"],
        ),
        (
            "while let Some(x) = next() { if c == Zstd(1) { break } }",
            &["c == Zstd(1)"],
        ),
        ("'body: { if a { break 'body } run(b) }", &["a"]),
        // These are guards whose condition cannot be written as a `forbid`.
        (
            "let a = compute(|| a); let a = { a }; if a { return }",
            &["?"],
        ),
        ("if m > 1 { return }", &["?"]),
        ("skip_unless!(a); if b { return }", &["?", "b"]),
        ("match n { Some(a) if a => return, _ => {} }", &["?"]),
        ("if a { assert!(b) } if b { return }", &["?"]),
        ("#[cfg(windows)] return; run(a);", &["?"]),
    ] {
        assert_eq!(guards(body), conditions, "{body}");
    }
}

#[test]
fn a_return_after_a_check_or_with_its_result_is_no_guard() {
    for body in [
        "assert!(true); if a { return }",
        "run(a); if a { return }",
        "let text = format!(\"{a}\"); run(text).await; if a { return }",
        "let out = run(a).unwrap(); if a { return }",
        "let out = run(a)?; if a { return Ok(()) }",
        "let out = check_all::<u8>(); if a { return }",
        "let _ = run(a); if a { return }",
        "for x in 0..m { run(x) } if a { return }",
        "if a { assert!(run(a).is_err()); return }",
        "if a { special_case(); return }",
        "if a { return run(b) }",
        "if a { return Ok(run(b)?) }",
        "if a { return Err(e) }",
        "if let Err(e) = run(a) { panic!() } if b { return }",
        "let Ok(x) = run(a) else { panic!() }; if b { return }",
        "if run(a) == 1 { return } explain(); panic!()",
        "match run(a) { Ok(_) => return, Err(e) => panic!() }",
        "let f = || { if a { return } }; let g = async { if a { return } };",
        "let x = run(a); return Ok(());",
        "loop { if is_ready(a) { return } }",
        "for a in all(c) { if a { continue } run(a) } if b { return }",
        "while let Some(a) = next() { if a { break } }",
        "each(|a| { if a { return } run(a) })",
        "for x in all(c).unwrap() { if a { continue } }",
        "encode(c, |chunk| { if a { return } }).unwrap();",
        "for x in all() { run(x); if a { break } }",
        "if a { skip!(); } assert_returns!(b);",
    ] {
        assert_eq!(guards(body), [""; 0], "{body}");
    }
}
