//! DIMACS output.

use varisat::CnfFormula;

use super::Encoder;
use crate::term::Node;
use crate::{Budget, Formula, Int, Unknown};

impl Formula {
    /// The assertions as DIMACS CNF. Comments at the top say how to read each named variable from a model.
    pub fn dimacs(&self, budget: &Budget) -> Result<String, Unknown> {
        if let Some(fault) = self.fault {
            return Ok(format!("c The problem cannot be written: {fault}.\n"));
        }
        let (mut encoder, mut clauses) = (Encoder::default(), CnfFormula::new());
        encoder.translate(self, self.exported(), budget)?;
        encoder.encode(self, &[], &mut clauses, budget)?;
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
        Ok(String::from_utf8(bytes).expect("clauses are ASCII"))
    }
}
