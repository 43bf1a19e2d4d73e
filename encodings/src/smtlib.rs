//! SMT-LIB output, in the standard integer theory with no solver's extensions.

use crate::term::Node;
use crate::{Bool, Formula, Int};

impl Formula {
    /// The assertions as an SMT-LIB 2 script. Comments at the top give each named variable's symbol.
    pub fn smtlib(&self) -> String {
        if let Some(fault) = self.fault {
            return format!("; The problem cannot be written: {fault}.\n");
        }
        let nodes = self.pending(self.exported(), |_| false);
        let nonlinear = nodes.iter().any(|&node| {
            matches!(self.node(node), Node::Product(..) | Node::Quotient(..) | Node::Remainder(..))
        });

        let mut lines = vec!["; Each name has the value that the model gives its symbol.".to_owned()];
        lines.extend(self.legend.iter().map(|(node, name)| format!("; {name:?} = {}", self.symbol(*node))));
        lines.push("(set-option :produce-models true)".into());
        lines.push(format!("(set-logic {})", if nonlinear { "QF_NIA" } else { "QF_LIA" }));
        lines.extend(nodes.into_iter().filter_map(|node| self.declaration(node)));
        lines.extend(self.assertions.iter().map(|&b| format!("(assert {})", self.condition(b))));
        lines.push("(check-sat)\n(get-model)\n".into());
        lines.join("\n")
    }

    /// Each node is declared on a line of its own, so that nothing nests deeply or is written twice.
    fn declaration(&self, node: usize) -> Option<String> {
        let symbol = self.symbol(node);
        let int = |x: Int| self.symbol(x.node());
        let (sort, body) = match *self.node(node) {
            Node::True => return None,
            Node::Sum(_, ref terms) if terms.is_empty() => return None,
            Node::Boolean => return Some(format!("(declare-const {symbol} Bool)")),
            Node::Before(a, b) => {
                let rises = format!("(< {} {})", int(a), int(b));
                return Some(format!("(declare-const {symbol} Bool)\n(assert (=> {symbol} {rises}))"));
            }
            Node::Integer | Node::Rank => {
                let (low, high) = self.range(Int::of(node));
                let (low, high) = (numeral(low), numeral(high));
                return Some(format!("(declare-const {symbol} Int)\n(assert (<= {low} {symbol} {high}))"));
            }
            Node::All(ref parts) => ("Bool", joined("and", parts.iter().map(|&part| self.condition(part)))),
            Node::AtLeast(x, k) => ("Bool", format!("(>= {} {})", int(x), numeral(k))),
            Node::Indicator(b) => ("Int", format!("(ite {} 1 0)", self.condition(b))),
            Node::Sum(constant, ref terms) => {
                let terms = terms.iter().map(|&(weight, x)| match weight {
                    1 => int(x),
                    _ => format!("(* {} {})", numeral(weight), int(x)),
                });
                ("Int", joined("+", terms.chain((constant != 0).then(|| numeral(constant)))))
            }
            Node::Choose(_, c, a, b) => ("Int", format!("(ite {} {} {})", self.condition(c), int(a), int(b))),
            Node::Product(a, b) => ("Int", format!("(* {} {})", int(a), int(b))),
            Node::Quotient(a, b) => ("Int", format!("(div {} {})", int(a), int(b))),
            Node::Remainder(a, b) => ("Int", format!("(mod {} {})", int(a), int(b))),
        };
        Some(format!("(define-fun {symbol} () {sort} {body})"))
    }

    fn symbol(&self, node: usize) -> String {
        match self.node(node) {
            Node::True => "true".into(),
            Node::Sum(constant, terms) if terms.is_empty() => numeral(*constant),
            kind if kind.is_variable() => format!("v{node}"),
            _ => format!("t{node}"),
        }
    }

    fn condition(&self, b: Bool) -> String {
        let symbol = self.symbol(b.node());
        if b.is_negated() { format!("(not {symbol})") } else { symbol }
    }
}

fn numeral(value: i128) -> String {
    if value < 0 { format!("(- {})", -value) } else { value.to_string() }
}

/// The standard wants at least two operands.
fn joined(operator: &str, operands: impl Iterator<Item = String>) -> String {
    match &operands.collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        operands => format!("({operator} {})", operands.join(" ")),
    }
}
