//! Randoms, state variables and resources, and the effects that change them.

use rustc_hash::FxHashSet;

use super::lower::{Frame, Lazy};
use super::{Compiled, Compiler};
use crate::logic::faults::domain_range;
use crate::logic::program::{self, Decl, DeclId, Detail, Reference};
use crate::logic::term::Type;
use crate::syntax::ast::Kind;
use crate::syntax::{Problem, Span};
use crate::world::{
    Domain, Effect, ExprId, Leaf, Random, RandomId, Resource, ResourceId, Variable, VariableId,
};

impl Compiler<'_> {
    /// Fails if the range of some variable is unknown.
    pub(super) fn define_variables(&mut self) -> Compiled<()> {
        let errors = self.problems.count();
        for (id, decl) in self.alive(&[Kind::Random, Kind::State]) {
            let Ok(domain) = self.domain(decl) else { continue };
            let head = decl.head.clone();
            if decl.kind == Kind::Random {
                self.positions[id] = Some(self.world.randoms.len());
                self.world.randoms.push(Random { head, domain });
            } else {
                self.positions[id] = Some(self.world.variables.len());
                self.world.variables.push(Variable { head, domain, initial: ExprId::FALSE });
            }
        }
        self.problems.none_since(errors)?;
        for (variable, (_, decl)) in self.alive(&[Kind::State]).into_iter().enumerate() {
            _ = self.initialise(VariableId::new(variable), decl);
        }
        Ok(())
    }

    fn domain(&mut self, decl: &Decl) -> Compiled<Domain> {
        match (&decl.detail, decl.clauses.low.zip(decl.clauses.high)) {
            (_, Some((low, high))) => {
                let span = self.program.terms[low].1.to(self.program.terms[high].1);
                let bounds = self.lower_all(&[low, high], Frame::PLAIN)?;
                let [low, high] = [0, 1].map(|at| self.world.exprs.range(bounds[at]).low);
                domain_range(low, high, span).map(Domain::Number).or_else(|problem| self.fail(problem))
            }
            (Detail::Variable(Type::Enum(of), _), _) => Ok(self.program.enum_domain(*of).clone()),
            (Detail::Variable(Type::Item, listed), _) => self.item_domain(listed, decl.head.span),
            _ => Ok(Domain::Bool),
        }
    }

    /// The listed items that are in the world.
    fn item_domain(&mut self, listed: &[Reference], span: Span) -> Compiled<Domain> {
        let (mut items, mut seen) = (Vec::new(), FxHashSet::default());
        for &reference in listed {
            match self.resolve(reference).and_then(|decl| self.item_ids[decl]) {
                Some(item) if seen.insert(item) => items.push(item),
                Some(_) => {
                    return Err(self.problems.error(reference.span, "this item is already in the list"));
                }
                None => {}
            }
        }
        if items.is_empty() {
            return Err(self.problems.error(span, "none of this random's items exists under these settings"));
        }
        Ok(Domain::Items(items))
    }

    fn initialise(&mut self, variable: VariableId, decl: &Decl) -> Compiled<()> {
        let term = decl.clauses.initial.expect("the grammar gives a state an initial value");
        let initial = self.lower(term, Frame::PLAIN)?;
        let (range, allowed) =
            (self.world.exprs.range(initial), self.world.variables[variable].domain.range());
        if allowed.hull(range) != allowed {
            let message = format!("`{}` can start outside its range", decl.head.path);
            let hint = format!(
                "it goes from {} to {}, and this {}",
                allowed.low,
                allowed.high,
                self.extent(initial)
            );
            return self.fail(Problem::new(self.program.terms[term].1, message).hint(hint));
        }
        self.world.variables[variable].initial = initial;
        Ok(())
    }

    /// Fails if the range of some level is unknown.
    pub(super) fn define_resources(&mut self) -> Compiled<()> {
        let errors = self.problems.count();
        for (id, decl) in self.alive(&[Kind::Resource]) {
            if let Ok(resource) = self.resource(id, decl) {
                self.positions[id] = Some(self.world.resources.len());
                self.world.resources.push(resource);
            }
        }
        self.problems.none_since(errors)?;
        self.exhausted.map_or(Ok(()), Err)
    }

    fn resource(&mut self, id: DeclId, decl: &Decl) -> Compiled<Resource> {
        let layers = self.layers(id);
        let floor = self.layered(layers.terms(|clauses| clauses.low), ExprId::FALSE)?;
        let capacity = self.capacity(id, decl.head.span)?;
        let initial = self.layered(layers.terms(|clauses| clauses.initial), capacity)?;
        let [low, high, start] = [floor, capacity, initial].map(|expr| self.world.exprs.range(expr));
        let range = low.hull(high).hull(start);
        domain_range(range.low, range.high, decl.head.span).or_else(|problem| self.fail(problem))?;
        Ok(Resource { head: decl.head.clone(), range, floor, capacity, initial })
    }

    pub(super) fn capacity(&mut self, resource: DeclId, span: Span) -> Compiled {
        self.once(Lazy::Capacity(resource), span, |this| {
            this.layered(this.layers(resource).terms(|clauses| clauses.high), ExprId::FALSE)
        })
    }

    pub(super) fn setting(&mut self, index: usize) -> ExprId {
        match self.open.get(&index) {
            Some(&id) => self.world.exprs.read(Leaf::Random(id), self.world.randoms[id].domain.range()),
            None => self.world.exprs.constant(self.settings[index]),
        }
    }

    /// A random, a state variable or a level.
    pub(super) fn read(&mut self, id: DeclId) -> ExprId {
        let decl = &self.program.decls[id];
        let (of, listed) = match &decl.detail {
            Detail::Variable(of, listed) => (*of, &listed[..]),
            _ => (Type::Number, &[][..]),
        };
        let Some(at) = self.positions[id] else { return self.nothing(of) };
        let (leaf, range) = match decl.kind {
            Kind::Random => (Leaf::Random(RandomId::new(at)), self.world.randoms[at].domain.range()),
            Kind::State => (Leaf::Variable(VariableId::new(at)), self.world.variables[at].domain.range()),
            _ => (Leaf::Level(ResourceId::new(at)), self.world.resources[at].range),
        };
        let value = self.world.exprs.read(leaf, range);
        if of == Type::Item { self.picked_item(value, listed) } else { value }
    }

    /// The item at `position` in a random's list.
    fn picked_item(&mut self, position: ExprId, listed: &[Reference]) -> ExprId {
        let mut cases = Vec::new();
        self.work += listed.len();
        for &reference in listed {
            if let Some(item) = self.resolve(reference) {
                let own = self.world.exprs.constant(cases.len() as i64);
                cases.push((self.world.exprs.equal(position, own), self.item_value(item)));
            }
        }
        let (_, last) = cases.pop().expect("a random has a value");
        self.first_of(&cases, last, Type::Item)
    }

    /// All but `gives`. An effect on something that is not in the world does nothing.
    pub(super) fn effects(&mut self, written: &[program::Effect]) -> Vec<Effect> {
        let lowered = written.iter().filter_map(|effect| match *effect {
            program::Effect::Set(state, value) => {
                let value = self.lower(value, Frame::PLAIN).ok()?;
                Some(Effect::Set(VariableId::new(self.position(state)?), value))
            }
            program::Effect::Refill(resource, by) => {
                let by = by.map(|by| self.amount(by, Frame::PLAIN)).transpose().ok()?;
                Some(Effect::Refill(ResourceId::new(self.position(resource)?), by))
            }
            program::Effect::Gives(_) => None,
        });
        lowered.collect()
    }
}
