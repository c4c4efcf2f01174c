//! The verifier refuses each kind of broken function.

use oclc_ir::{Module, verify};

/// The verifier's complaint about a function with this body.
fn problem(body: &str) -> String {
    let text = format!("func @f(%x: i32, %c: bool) -> (i32) {{ {body} }}");
    let module: Module = text.parse().expect("the text is well formed");
    verify(&module).expect_err("the function is broken").problem
}

#[test]
fn a_value_is_visible_only_in_its_region() {
    let body = "block ^0 { %y: i32 = add(%x, %x) break ^0() } return(%y)";
    assert!(problem(body).contains("out of scope"));
}

#[test]
fn operands_have_the_types_of_their_operation() {
    assert!(problem("%y: i32 = add(%x, 1:i64) return(%y)").contains("Add cannot make i32"));
    assert!(problem("%y: i32 = fadd(%x, %x) return(%y)").contains("FAdd cannot make i32"));
}

#[test]
fn an_exit_names_an_enclosing_construct() {
    assert!(problem("block ^0 { break ^0() } break ^0()").contains("does not enclose"));
    assert!(problem("block ^0 { continue ^0() } return(%x)").contains("is not a loop"));
    assert!(problem("goto #0()").contains("never placed"));
}

#[test]
fn an_exit_passes_what_its_target_takes() {
    assert!(problem("return(%c)").contains("Return takes"));
    assert!(problem("%y: i32 = block ^0 { break ^0() } return(%y)").contains("takes"));
}

#[test]
fn a_construct_suits_its_kind() {
    let body = "if ^0(%x) { break ^0() } else { break ^0() } return(%x)";
    assert!(problem(body).contains("do not suit its kind"));
}

#[test]
fn a_parse_error_names_its_line() {
    let error = "func @f() {\n  return(%unknown)\n}".parse::<Module>().unwrap_err();
    assert_eq!(error.to_string(), "line 2: expected a defined value, found `%unknown`");
}
