//! Goes through a value by reflection, for its checksum, its size and the entities in it.

use std::hash::{Hash, Hasher};

use bevy::{
    prelude::*,
    reflect::{ReflectRef, TypeRegistry},
};

use crate::{Checksum, Checksummer};

/// About what an allocator adds to a small block, for its header and by rounding up.
const ALLOCATION_OVERHEAD: usize = 24;

/// What reflection can tell of a value, for an [`EntityState`](crate::EntityState) that holds one.
#[derive(Debug, Default, Clone)]
#[non_exhaustive]
pub struct Survey {
    /// It does not depend on the order of a map or a set, nor on which [`Entity`] a field names.
    pub checksum: Checksum,
    /// An estimate, in bytes.
    pub heap_size: usize,
    /// The entities that it refers to.
    pub entities: Vec<Entity>,
}

impl Survey {
    /// Goes through `value`. An opaque part of it counts if it reflects `Serialize`.
    pub fn of(value: &dyn PartialReflect, types: &TypeRegistry) -> Self {
        let (mut survey, mut sum) = (Self::default(), Checksummer::default());
        survey.visit(value, &mut sum, types);
        survey.checksum = sum.checksum();
        survey
    }

    fn visit(&mut self, value: &dyn PartialReflect, sum: &mut Checksummer, types: &TypeRegistry) {
        match value.reflect_ref() {
            ReflectRef::Struct(fields) => {
                let fields = (0..fields.field_len()).filter_map(|index| fields.field_at(index));
                self.visit_all(fields, sum, types);
            }
            ReflectRef::TupleStruct(fields) => self.visit_all(fields.iter_fields(), sum, types),
            ReflectRef::Tuple(fields) => self.visit_all(fields.iter_fields(), sum, types),
            ReflectRef::Array(items) => self.visit_all(items.iter(), sum, types),
            ReflectRef::Enum(variant) => {
                sum.write_usize(variant.variant_index());
                self.visit_all(variant.iter_fields().map(|it| it.value()), sum, types);
            }
            ReflectRef::List(items) => {
                sum.write_usize(items.len());
                self.count_allocation(items.len() * items.get(0).map_or(0, size_of_val));
                self.visit_all(items.iter(), sum, types);
            }
            ReflectRef::Map(map) => {
                self.visit_unordered(map.iter().map(|(key, value)| [key, value]), sum, types);
            }
            ReflectRef::Set(set) => self.visit_unordered(set.iter().map(|it| [it]), sum, types),
            _ => self.visit_opaque(value, sum, types),
        }
    }

    fn visit_all<'a>(
        &mut self,
        values: impl IntoIterator<Item = &'a dyn PartialReflect>,
        sum: &mut Checksummer,
        types: &TypeRegistry,
    ) {
        for value in values {
            self.visit(value, sum, types);
        }
    }

    fn visit_unordered<'a, const N: usize>(
        &mut self,
        entries: impl Iterator<Item = [&'a dyn PartialReflect; N]>,
        sum: &mut Checksummer,
        types: &TypeRegistry,
    ) {
        let mut total = Checksum::default();
        let (mut count, mut entry_size) = (0_usize, 0);
        for entry in entries {
            let mut sum = Checksummer::default();
            sum.write_u8(1);
            count += 1;
            entry_size = entry.map(size_of_val).iter().sum();
            self.visit_all(entry, &mut sum, types);
            total.add(sum.checksum());
        }
        sum.write_u64(total.0);
        // A hash table's size is a power of two, and it is never more than seven eighths full.
        self.count_allocation((count * 8).div_ceil(7).next_power_of_two() * entry_size);
    }

    fn count_allocation(&mut self, bytes: usize) {
        if bytes > 0 {
            self.heap_size += bytes + ALLOCATION_OVERHEAD;
        }
    }

    fn visit_opaque(
        &mut self,
        value: &dyn PartialReflect,
        sum: &mut Checksummer,
        types: &TypeRegistry,
    ) {
        if let Some(&number) = value.try_downcast_ref::<f32>() {
            sum.write_float(number);
        } else if let Some(&number) = value.try_downcast_ref::<f64>() {
            sum.write_float(number);
        } else if let Some(&entity) = value.try_downcast_ref::<Entity>() {
            self.entities.push(entity);
        } else if let Some(text) = value.try_downcast_ref::<String>() {
            self.count_allocation(text.len());
            text.hash(sum);
        } else if let Some(value) = value.try_as_reflect()
            && let Some(serialize) =
                types.get_type_data::<ReflectSerialize>(value.as_any().type_id())
        {
            // What fails, fails at the same place on every machine.
            _ = sum.try_write_serde(&*serialize.get_serializable(value));
        }
    }
}
