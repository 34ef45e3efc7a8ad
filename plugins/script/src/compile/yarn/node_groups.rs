//! Nodes that share a title, of which the VM picks one by their `when` headers.

use bevy::platform::collections::HashMap;

use crate::{
    compile::builder::{Builder, Location},
    program::{Address, BinaryOp, CounterKind, Op, SaliencyCandidate, Section, SectionId},
    source::{Problem, Span},
    value::Precision,
};

/// A node with a `when` header.
pub(super) struct GroupMember {
    pub title: String,
    pub location: Location,
    pub section: SectionId,
    /// The address of the formula that says whether it can be picked.
    pub formula: Address,
    pub complexity: u32,
}

/// Gives each group a section that picks one of its members.
pub(super) fn link_groups(builder: &mut Builder, members: &[GroupMember]) {
    let mut groups = HashMap::<&str, Vec<&GroupMember>>::default();
    for member in members {
        groups.entry(&member.title).or_default().push(member);
    }
    // Going by the members keeps the groups in source order.
    for GroupMember {
        title, location, ..
    } in members
    {
        let Some(members) = groups.remove(title.as_str()) else {
            continue;
        };
        if let Some(&plain) = builder.program.section_ids.get(&**title) {
            let Section { file, span, .. } = *builder.program.section(plain);
            let message = format!(
                "the node `{title}` needs a `when` header, as others of its title have one"
            );
            let help = format!("one is at {}", builder.describe(*location));
            builder.report_in(file, Problem::error(span, message).help(help));
        } else {
            link_group(builder, title, *location, &members);
        }
    }
}

fn link_group(builder: &mut Builder, title: &str, location: Location, members: &[&GroupMember]) {
    let group = builder.begin_section(title, location, "node");
    let span = Span::default();
    for member in members {
        let section = &mut builder.program.sections[member.section];
        section.group = Some(group);
        let name = section.name.clone();
        let address = section.address;
        let candidate = SaliencyCandidate {
            complexity: member.complexity,
            picks: builder.counter(CounterKind::Picks, &name),
            address,
        };
        builder.emit(Op::Formula(member.formula), span);
        builder.emit(Op::AddCandidate(builder.program.candidates.next_id()), span);
        builder.program.candidates.push(candidate);
    }
    for op in [Op::SelectCandidate, Op::Leave(group), Op::Return] {
        builder.emit(op, span);
    }

    let any_content = builder.next_address();
    builder.emit_constant(false, span);
    for member in members {
        builder.emit(Op::Formula(member.formula), span);
        builder.emit(Op::Binary(BinaryOp::Or, Precision::Single), span);
    }
    builder.emit(Op::EndFormula, span);
    let visits = builder.counter(CounterKind::Visits, title);
    let section = &mut builder.program.sections[group];
    section.any_content = Some(any_content);
    section.visits = Some(visits);
}
