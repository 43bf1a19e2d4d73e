//! DIMACS output.

use varisat::CnfFormula;

use super::Encoder;
use crate::term::Node;
use crate::{Budget, Formula, Int};

impl Formula {
    /// The assertions as DIMACS CNF. Comments at the top say how to read each named variable from a model.
    pub fn dimacs(&self) -> String {
        if let Some(fault) = self.fault {
            return format!("c The problem cannot be written: {fault}.\n");
        }
        let (mut encoder, mut clauses, endless) = (Encoder::default(), CnfFormula::new(), Budget::default());
        encoder
            .translate(self, self.exported(), &endless)
            .and_then(|()| encoder.encode(self, &[], &mut clauses, &endless))
            .expect("the budget never runs out");
        clauses.set_var_count(encoder.variable_count());

        let mut text = String::from("c [n] is 1 where the model makes variable n true, and 0 otherwise.\n");
        for (node, name) in &self.legend {
            // A single translation goes through the nodes in order.
            let digits = &encoder.digits[encoder.digits.partition_point(|digit| digit.node < *node)..];
            let low = (*self.node(*node) != Node::Boolean).then(|| self.low(Int::of(*node)).to_string());
            let parts =
                digits.iter().take_while(|digit| digit.node == *node).map(|digit| match digit.worth {
                    1 => format!("[{}]", digit.variable),
                    worth => format!("{worth}*[{}]", digit.variable),
                });
            text +=
                &format!("c {name:?} = {}\n", low.into_iter().chain(parts).collect::<Vec<_>>().join(" + "));
        }
        let mut bytes = text.into_bytes();
        varisat::dimacs::write_dimacs(&mut bytes, &clauses).expect("memory takes every write");
        String::from_utf8(bytes).expect("clauses are ASCII")
    }
}
