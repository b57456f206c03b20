//! A place in the source together with the inlined calls that lead to it, as one number.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::compile::ShowPath;
use crate::compile::tag::{shown_location, shown_paths, subprogram_of};
use crate::model::Location;
use crate::syntax::debug_info::{Nodes, attached_location, node_number};
use crate::syntax::final_code::{FinalCode, Instruction, Position};
use crate::syntax::inlined_calls::InlinedCalls;
use crate::syntax::ir::outline::Outline;

/// Unswitching's name for a PHI that joins the copies of a loop. It gets the location of whatever comes after it.
const UNSWITCHED_VALUE: &str = "%.us-phi";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(u32);

/// A site's own place, without its calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place(u32);

#[derive(Default)]
pub struct Sites(RefCell<Tables>);

#[derive(Default)]
struct Tables {
    places: Vec<Option<Location>>,
    place_ids: FxHashMap<Option<Location>, Place>,
    sites: Vec<(Place, Option<Site>)>,
    site_ids: FxHashMap<(Place, Option<Site>), Site>,
}

impl Sites {
    /// None stands for line 0, which LLVM gives to code that it has merged from several lines.
    fn place(&self, location: Option<Location>) -> Place {
        let Tables { places, place_ids, .. } = &mut *self.0.borrow_mut();
        *place_ids.entry(location).or_insert_with_key(|location| {
            places.push(location.clone());
            Place(places.len() as u32 - 1)
        })
    }

    pub fn site(&self, place: Place, call: Option<Site>) -> Site {
        let Tables { sites, site_ids, .. } = &mut *self.0.borrow_mut();
        *site_ids.entry((place, call)).or_insert_with(|| {
            sites.push((place, call));
            Site(sites.len() as u32 - 1)
        })
    }

    pub fn place_of(&self, site: Site) -> Place {
        self.0.borrow().sites[site.0 as usize].0
    }

    pub fn call_of(&self, site: Site) -> Option<Site> {
        self.0.borrow().sites[site.0 as usize].1
    }

    pub fn location(&self, site: Site) -> Option<Location> {
        self.0.borrow().places[self.place_of(site).0 as usize].clone()
    }

    pub fn has_line(&self, site: Site) -> bool {
        self.0.borrow().places[self.place_of(site).0 as usize].is_some()
    }

    /// The site, and then the calls that it lies in, innermost first.
    pub fn chain(&self, site: Site) -> impl Iterator<Item = Site> {
        std::iter::successors(Some(site), |&inner| self.call_of(inner))
    }

    /// Those that have a line. A call that recurs is given once.
    pub fn locations(&self, chain: impl Iterator<Item = Site>) -> Vec<Location> {
        let mut chain: Vec<_> = chain.collect();
        chain.dedup_by_key(|site| self.place_of(*site));
        chain.into_iter().filter_map(|site| self.location(site)).collect()
    }
}

/// A module of IR, with the site of each instruction.
pub struct SitedModule<'a> {
    pub outline: Outline<'a>,
    sites: &'a Sites,
    paths: FxHashMap<&'a str, String>,
    by_node: RefCell<FxHashMap<u32, Site>>,
    /// For each site, the `DISubprogram` that it is written in.
    subprograms: RefCell<FxHashMap<Site, &'a str>>,
}

impl<'a> SitedModule<'a> {
    pub fn new(ir: &'a str, sites: &'a Sites, show_path: ShowPath<'_>) -> Self {
        let outline = Outline::new(ir);
        let paths = shown_paths(&outline, show_path);
        Self { outline, sites, paths, by_node: RefCell::default(), subprograms: RefCell::default() }
    }

    pub fn site_of(&self, instruction: &str) -> Option<Site> {
        if instruction.starts_with(UNSWITCHED_VALUE) {
            return None;
        }
        let outline = &self.outline;
        let mut by_node = self.by_node.borrow_mut();
        let mut unknown = Vec::new();
        let mut next = outline.node(attached_location(instruction)?);
        let mut site = None;
        // Broken input may have a circle of calls.
        while let Some(node) = next
            && unknown.len() < outline.items.len()
        {
            site = by_node.get(&node_number(node)?).copied();
            if site.is_some() {
                break;
            }
            unknown.push(node);
            next = outline.linked(node, "inlinedAt");
        }
        for node in unknown.into_iter().rev() {
            let inner = self.sites.site(self.sites.place(self.location(node)), site);
            by_node.insert(node_number(node)?, inner);
            self.subprograms.borrow_mut().extend(subprogram_of(outline, node).map(|subprogram| (inner, subprogram)));
            site = Some(inner);
        }
        site
    }

    pub fn location(&self, node: &'a str) -> Option<Location> {
        shown_location(&self.outline, &self.paths, node)
    }

    pub fn start_of_function_at(&self, site: Site) -> Option<Location> {
        self.location(self.subprogram_at(site)?)
    }

    pub fn subprogram_at(&self, site: Site) -> Option<&'a str> {
        self.subprograms.borrow().get(&site).copied()
    }
}

/// The site of each instruction of an assembly.
pub struct SitedAssembly<'a> {
    pub sites: &'a Sites,
    paths: FxHashMap<u32, String>,
    inlined: InlinedCalls,
    calls: Vec<Site>,
    places: RefCell<FxHashMap<(u32, u32, u32), Place>>,
}

impl<'a> SitedAssembly<'a> {
    pub fn new(assembly: &str, code: &FinalCode<'_>, sites: &'a Sites, show_path: ShowPath<'_>) -> Self {
        let paths = code.files.iter().map(|(&number, path)| (number, show_path(path))).collect();
        let inlined = InlinedCalls::read(assembly);
        let mut sited = Self { sites, paths, inlined, calls: Vec::new(), places: RefCell::default() };
        for call in &sited.inlined.calls {
            let caller = call.caller.map(|caller| sited.calls[caller]);
            sited.calls.push(sites.site(sited.place(call.position), caller));
        }
        sited
    }

    fn place(&self, Position { file, line, column }: Position) -> Place {
        *self.places.borrow_mut().entry((file, line, column)).or_insert_with(|| {
            let path = if line > 0 { self.paths.get(&file) } else { None };
            self.sites.place(path.map(|path| Location { path: path.clone(), line, column }))
        })
    }

    /// None for an instruction with no line.
    pub fn site_of(&self, instruction: &Instruction<'_>) -> Option<Site> {
        let call = self.inlined.innermost(instruction.text).map(|call| self.calls[call]);
        let site = self.sites.site(self.place(instruction.position), call);
        if self.sites.has_line(site) { Some(site) } else { None }
    }
}
