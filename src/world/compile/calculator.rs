//! Expressions compiled for a caller who supplies the values of the randoms.

use rustc_hash::FxHashSet;

use super::Compiler;
use super::lower::Frame;
use crate::logic::term::Type;
use crate::logic::{Expression, Logic, Settings};
use crate::syntax::LoadError;
use crate::world::{Domain, Expr, ExprId, Exprs, Leaf, Random, RandomId};

/// Checked expressions, ready to be evaluated many times. Each goes by its position in the list that
/// [`Logic::calculator`] was given.
#[derive(Debug)]
pub struct Calculator {
    exprs: Exprs,
    inputs: Vec<Random>,
    roots: Vec<(ExprId, Domain)>,
}

impl Logic {
    /// Compiles expressions that read this logic's settings and randoms, directly or through its rules. The
    /// logic needs no goal. An expression that could overflow or divide by zero is refused.
    pub fn calculator(
        &self,
        settings: &Settings,
        expressions: &[Expression],
    ) -> Result<Calculator, LoadError> {
        self.check_settings(settings)?;
        let (program, sources) = self.with_expressions(expressions)?;
        let mut compiler = Compiler::new(&program, settings.values(), &sources);
        let mut roots = Vec::new();
        if compiler.declare().is_ok() {
            for &(term, of) in &program.lone {
                let Ok(root) = compiler.lower(term, Frame::PLAIN) else { continue };
                let domain = match of {
                    Type::Truth => Domain::Bool,
                    Type::Enum(decl) => program.enum_domain(decl).clone(),
                    _ => Domain::Number(compiler.world.exprs.range(root)),
                };
                roots.push((root, domain));
            }
        }
        compiler.problems.finish(&sources)?;
        Ok(Calculator { exprs: compiler.world.exprs, inputs: compiler.world.randoms, roots })
    }
}

impl Calculator {
    /// The logic's randoms, by [`RandomId`], in order of declaration.
    pub fn inputs(&self) -> &[Random] {
        &self.inputs
    }

    /// The expression's type. For a number, the range covers every value that it can have.
    pub fn domain(&self, expression: usize) -> &Domain {
        &self.roots[expression].1
    }

    /// The inputs that evaluating the expression may ask for, in order.
    pub fn reads(&self, expression: usize) -> Vec<RandomId> {
        let (mut pending, mut seen) = (vec![self.roots[expression].0], FxHashSet::default());
        let mut inputs = Vec::new();
        while let Some(expr) = pending.pop() {
            match &self.exprs[expr] {
                Expr::Read(Leaf::Random(input)) => inputs.push(*input),
                other => pending.extend(other.operands().iter().filter(|&&operand| seen.insert(operand))),
            }
        }
        inputs.sort_unstable();
        inputs
    }

    /// The expression's value, where `input` gives each random's. Both are as in their [`Domain`]s, except
    /// that an enum's value is -1 if it comes from a random or a rule that the settings leave out.
    ///
    /// # Panics
    ///
    /// If `input` gives a value outside that random's domain.
    pub fn value(&self, expression: usize, input: impl Fn(RandomId) -> i64) -> i64 {
        self.exprs.value(self.roots[expression].0, &|leaf| {
            let Leaf::Random(random) = leaf else { unreachable!("the checker allows only randoms") };
            let (value, Random { head, domain }) = (input(random), &self.inputs[random]);
            assert!(domain.range().contains(value), "`{}` cannot be {value}", head.path);
            value
        })
    }
}
