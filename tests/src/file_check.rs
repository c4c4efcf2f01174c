//! Matches a text against the `// CHECK` comments of a source file.
//!
//! | Comment | Meaning |
//! | --- | --- |
//! | `// CHECK: P` | P occurs after the match of the `CHECK` before it |
//! | `// CHECK-NOT: P` | P occurs nowhere |
//! | `// CHECK-COUNT-N: P` | P occurs on exactly N lines |
//!
//! A pattern lies within one line. It is literal, except that any run of blanks matches any other
//! and `{{...}}` holds a regular expression.

use anyhow::{Context, Result, bail, ensure};
use regex_lite::Regex;

pub fn check(source: &str, text: &str) -> Result<()> {
    let mut position = 0;
    let mut checks = 0;
    for (number, line) in (1..).zip(source.lines()) {
        if let Some((_, directive)) = line.split_once("// CHECK") {
            apply(directive, text, &mut position)
                .with_context(|| format!("line {number}: CHECK{directive}"))?;
            checks += 1;
        }
    }
    ensure!(checks > 0, "the file has no `// CHECK` line");
    Ok(())
}

/// `position` is where the last ordered match ended.
fn apply(directive: &str, text: &str, position: &mut usize) -> Result<()> {
    let (kind, pattern) = directive.split_once(':').context("expected a colon")?;
    let pattern = to_regex(pattern.trim())?;
    let expected_lines = match (kind, kind.strip_prefix("-COUNT-")) {
        ("", _) => {
            *position = pattern.find_at(text, *position).context("not found")?.end();
            return Ok(());
        }
        ("-NOT", _) => 0,
        (_, Some(count)) => count.parse()?,
        _ => bail!("unknown kind of check"),
    };
    let lines = text.lines().filter(|line| pattern.is_match(line)).count();
    ensure!(lines == expected_lines, "found on {lines} lines");
    Ok(())
}

fn to_regex(pattern: &str) -> Result<Regex> {
    ensure!(!pattern.is_empty(), "the pattern is empty");
    let blanks = Regex::new(" +")?;
    let literal = |text| blanks.replace_all(&regex_lite::escape(text), "[ \t]+").into_owned();
    let mut regex = String::from("(?m)");
    let mut rest = pattern;
    while let Some((before, after)) = rest.split_once("{{") {
        let (inside, after) = after.split_once("}}").context("`{{` has no `}}`")?;
        regex += &format!("{}(?:{inside})", literal(before));
        rest = after;
    }
    Ok(Regex::new(&(regex + &literal(rest)))?)
}

#[cfg(test)]
mod tests {
    use super::check;

    const TEXT: &str = "%1 = OpLoad   %9\n%2 = OpLoad %9\nOpStore %1 %2\n";

    #[test]
    fn accepts_what_holds() {
        for source in [
            "// CHECK: OpLoad %9\n// CHECK: OpLoad %9\n// CHECK: OpStore",
            "x = 1; // CHECK: OpStore {{%[0-9]+}} %2{{$}}",
            "// CHECK-NOT: Op.oad",
            "// CHECK-COUNT-2: OpLoad",
        ] {
            check(source, TEXT).unwrap();
        }
    }

    #[test]
    fn rejects_what_does_not() {
        for source in [
            "// CHECK: OpStore\n// CHECK: OpLoad",
            "// CHECK: OpStore\n// CHECK-NOT: OpLoad",
            "// CHECK: %9 %2",
            "// CHECK-COUNT-1: OpLoad",
            "// CHECK-NEVER: OpFAdd",
            "// CHECK:",
            "// Nothing to check.",
        ] {
            assert!(check(source, TEXT).is_err(), "{source}");
        }
    }
}
