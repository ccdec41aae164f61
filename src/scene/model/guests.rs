//! Which props reach into each cell of a section.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::derived::SectionRef;
use super::prop::{Guest, Prop};
use super::{LEAST_REACH, steps_around};
use crate::cache::Log;
use crate::geom::cell_index;

/// The most pairs of a cell and a prop in one section. It takes some 250 props that each fill the section.
const MAX_VISITS: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Guests {
    props: Vec<Lodger>,
    /// In order: a cell, and the number of a prop that reaches into it.
    visits: Vec<(u16, u32)>,
    /// Where those of each row of 16 cells start, and where the last end. Empty if there are none.
    rows: Vec<u32>,
}

/// A prop of this section or of one next to it.
struct Lodger {
    prop: Arc<Prop>,
    /// That of its own section, and its bounds, from the corner of this one.
    corner: IVec3,
    bounds: [Vec3; 2],
}

impl Guests {
    pub fn of(section: SectionRef<'_>) -> Self {
        let mut guests = Self::default();
        let Some(source) = section.models().props.as_deref() else { return guests };
        for prop in source.inner_props(section) {
            guests.invite(&Arc::new(prop), IVec3::ZERO, section);
        }
        for step in steps_around() {
            for prop in section.beside(step).map_or(&[][..], own_props) {
                if guests.visits.len() > MAX_VISITS {
                    let IVec3 { x, y, z } = section.position * 16;
                    let warning = "there are too many large entities to draw them all, around";
                    section.log.warn(format!("{warning} {},{},{}", x + 8, y + 8, z + 8));
                    break;
                }
                guests.invite(prop, step * 16, section);
            }
        }
        guests.visits.sort_unstable();
        if !guests.is_empty() {
            let start =
                |row: u16| guests.visits.partition_point(|&(cell, _)| cell < 16 * row) as u32;
            guests.rows = (0..=256).map(start).collect();
        }
        guests
    }

    pub fn cells(&self) -> impl Iterator<Item = u16> {
        self.visits.iter().map(|&(cell, _)| cell)
    }

    /// `cell` is in the camera's frame.
    pub fn in_cell<'a>(&'a self, cell: IVec3, log: &'a Log) -> impl Iterator<Item = Guest<'a>> {
        let index = cell_index(cell) as u16;
        let row = match self.rows.get(usize::from(index / 16)..) {
            Some(&[start, end, ..]) => &self.visits[start as usize..end as usize],
            _ => &[],
        };
        let first = row.partition_point(|&(host, _)| host < index);
        let origin: IVec3 = cell & !15;
        row[first..].iter().take_while(move |&&(host, _)| host == index).map(move |&(_, number)| {
            let Lodger { prop, corner, bounds } = &self.props[number as usize];
            Guest {
                prop,
                mesh: prop.mesh.made(log),
                corner: origin + corner,
                bounds: bounds.map(|it| it + origin.as_vec3()),
            }
        })
    }

    pub fn is_empty(&self) -> bool {
        self.visits.is_empty()
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(self.props.as_slice())
            + size_of_val(self.visits.as_slice())
            + size_of_val(self.rows.as_slice())
    }

    fn invite(&mut self, prop: &Arc<Prop>, corner: IVec3, section: SectionRef<'_>) {
        let bounds = prop.bounds().map(|it| it + corner.as_vec3());
        // A sheet that lies in the wall between two cells is a guest of both.
        let [a, b] =
            [bounds[0] + LEAST_REACH, bounds[1] - LEAST_REACH].map(|it| it.floor().as_ivec3());
        let (low, high) = (a.min(b).max(IVec3::ZERO), a.max(b).min(IVec3::splat(15)));
        if low.cmpgt(high).any() {
            return;
        }
        let (blocks, number) = (section.blocks(), self.props.len() as u32);
        for (y, z) in (low.y..=high.y).flat_map(|y| (low.z..=high.z).map(move |z| (y, z))) {
            let row = cell_index(low.with_y(y).with_z(z))..=cell_index(high.with_y(y).with_z(z));
            let hosts = row.filter(|&cell| !blocks.block_at(cell).is_opaque());
            self.visits.extend(hosts.map(|host| (host as u16, number)));
        }
        self.props.push(Lodger { prop: prop.clone(), corner, bounds });
    }
}

/// Made when first asked for. Those with absurd numbers are dropped.
pub(in crate::scene) fn own_props(section: SectionRef<'_>) -> &[Arc<Prop>] {
    const FAR: f32 = 1e6;
    section.derive(&section.data.props, |section| {
        let props = section.models().props.as_ref().map(|source| source.props(section));
        let is_sane =
            |prop: &Prop| prop.bounds().iter().all(|it| it.abs().cmplt(Vec3::splat(FAR)).all());
        let props: Box<[_]> = props.into_iter().flatten().filter(is_sane).map(Arc::new).collect();
        section.column.grow(props.len() * size_of::<Prop>());
        props
    })
}
