//! How expectations fared, in words.

use rado::query::{TestFailure, TestReport};

use super::page::{Page, counted};

pub fn report(page: &mut Page, TestReport { passed, failures }: &TestReport) {
    for TestFailure { test, message, position } in failures {
        page.paragraph(format_args!("{position}: {message}"));
        test.iter().for_each(|title| page.line(format_args!("  in the test: {title}")));
    }
    let total = counted(passed + failures.len(), "expectation");
    match failures.len() {
        0 => page.paragraph(format_args!("Passed {total}.")),
        failed => page.paragraph(format_args!("Failed {failed} of {total}.")),
    }
}
