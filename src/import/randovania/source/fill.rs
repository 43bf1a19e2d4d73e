//! Where pickups may be placed.

use super::super::input::find;
use super::super::schema::{Category, NodeType};
use super::super::setup::{Confined, Pickup};
use super::super::sites::Site;
use super::Source;
use crate::import::Result;
use crate::kit::Writer;

impl Source<'_> {
    pub(super) fn write_fill(&self, out: &mut Writer) -> Result<()> {
        let (input, fill) = (self.game.input, &self.game.input.setup.fill);
        let (copies, room) = (self.copies(|_| true), self.locations().count());
        if copies > room {
            return Err(input.in_setup("pickups")(format!("{copies} copies do not fit in {room} locations")));
        }
        out.gap();
        for (path, name) in &fill.fixed {
            let located = input.in_setup("fill.fixed");
            let pickup = find(&input.setup.pickups, "pickup", name).map_err(&located)?;
            if let Some(location) = self.location(path).map_err(&located)? {
                out.line(format_args!("restrict {location} to {}", self.symbols.pickups[pickup]));
            }
        }
        for group in &fill.preplace {
            self.write_group(out, group).map_err(input.in_setup("fill.preplace"))?;
        }
        // Like Randovania, this lets a category spill over if it has too few locations of its own.
        for (category, other) in [(Category::Major, Category::Minor), (Category::Minor, Category::Major)] {
            let is_fixed = |name: &&String| input.setup.pickups[*name].category == category;
            let copies = self.copies(|pickup| pickup.category == category);
            let open = copies.saturating_sub(fill.fixed.values().filter(is_fixed).count());
            if (1..=self.tagged(location_tag(category))).contains(&open)
                && self.tagged(location_tag(other)) > 0
            {
                let elsewhere = location_tag(other);
                out.line(format_args!("forbid {} in {elsewhere}", pickup_tag(category)));
            }
        }
        for path in &fill.excluded {
            self.location(path).map_err(input.in_setup("fill.excluded"))?;
        }
        let (excluded, needed) = (self.tagged("#excluded"), self.copies(|pickup| pickup.progression));
        if excluded > 0 && needed > 0 {
            out.section("Randovania puts only leftovers in excluded locations. This keeps out all that could be needed.");
            out.line(format_args!("setting avoid_excluded: bool = {}", needed + excluded <= room));
            out.line("if avoid_excluded { forbid #progression in #excluded }");
        }
        Ok(())
    }

    /// The tags of a site's location.
    pub(super) fn tags(&self, site: &Site) -> impl Iterator<Item = &'static str> {
        let fill = &self.game.input.setup.fill;
        let is_open = !fill.fixed.contains_key(&site.path);
        let category = site.node.location_category.filter(|_| is_open && fill.major_minor).map(location_tag);
        category.into_iter().chain((is_open && fill.excluded.contains(&site.path)).then_some("#excluded"))
    }

    fn write_group(&self, out: &mut Writer, group: &Confined) -> Result<(), String> {
        let pickups = &self.game.input.setup.pickups;
        let locations = group.locations.iter().filter_map(|path| self.location(path).transpose());
        let locations = locations.collect::<Result<Vec<_>, _>>()?;
        let mut write = |start: String, end: String| {
            out.line(start + " [");
            locations.iter().for_each(|location| out.line(format_args!("  {location},")));
            out.line(format_args!("]{end}"));
        };
        let mut wholly = Vec::new();
        for (name, &copies) in group.pickups.iter().filter(|&(_, &copies)| copies > 0) {
            let pickup = find(pickups, "pickup", name)?;
            match &self.symbols.pickups[pickup] {
                name if copies == pickups[pickup].copies => wholly.push(name.as_str()),
                name => write(format!("require placed({name},"), format!(") >= {copies}")),
            }
        }
        if !wholly.is_empty() {
            write(format!("restrict [{}] to", wholly.join(", ")), String::new());
        }
        Ok(())
    }

    /// None if it is outside the active layers.
    fn location(&self, path: &str) -> Result<Option<String>, String> {
        let site = self.game.sites.find_of_type(path, NodeType::Pickup, "pickup node")?;
        Ok(site.map(|site| format!("{}.Pickup", self.symbols.path(self.game, site, None))))
    }

    fn locations(&self) -> impl Iterator<Item = &Site<'_>> {
        self.game.sites.all.iter().filter(|site| site.node.node_type == NodeType::Pickup)
    }

    fn tagged(&self, tag: &str) -> usize {
        self.locations().filter(|site| self.tags(site).any(|own| own == tag)).count()
    }

    fn copies(&self, counts: impl Fn(&Pickup) -> bool) -> usize {
        let pickups = self.game.input.setup.pickups.values().filter(|pickup| counts(pickup));
        pickups.fold(0, |sum, pickup| sum.saturating_add(pickup.copies as usize))
    }
}

pub(super) fn pickup_tag(category: Category) -> &'static str {
    if category == Category::Major { "#major" } else { "#minor" }
}

fn location_tag(category: Category) -> &'static str {
    if category == Category::Major { "#major_location" } else { "#minor_location" }
}
