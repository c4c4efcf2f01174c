//! Relays the remaining multi-level exits one level at a time.
//!
//! An exit that crosses a loop, a switch or a block breaks to it instead, with a flag and its own
//! arguments as extra results. An `if` after the construct tests the flag and takes the exit from
//! there, which may need relaying in turn.
//!
//! SPIR-V would let a branch leave a switch for the loop round it, but drivers see that rarely.

use oclc_ir::*;
use oclc_opt::edit::count_exits;

pub fn relay_exits(func: &mut Function) {
    Builder::rewrite(func, relay_in);
}

fn relay_in(b: &mut Builder, region: Region) -> Region {
    b.begin_region();
    for stmt in region.stmts {
        let Stmt::Construct(mut construct) = stmt else {
            b.push(stmt);
            continue;
        };
        wrap_if_needed(b, &mut construct);
        for arm in &mut construct.arms {
            *arm = relay_in(b, std::mem::take(arm));
        }
        match construct.kind {
            Kind::If(_) => b.push(Stmt::Construct(construct)),
            _ => relay_across(b, construct),
        }
    }
    b.end_region(region.exit.target, &region.exit.args)
}

/// Puts a block round an `if` that nested regions break to.
fn wrap_if_needed(b: &mut Builder, construct: &mut Construct) {
    let own = Target::Break(construct.label);
    let direct = construct.arms.iter().filter(|arm| arm.exit.target == own).count();
    if !matches!(construct.kind, Kind::If(_)) || count_exits(&construct.arms, own) == direct {
        return;
    }
    let inner = Construct {
        label: b.new_label(),
        kind: std::mem::replace(&mut construct.kind, Kind::Block),
        arms: std::mem::take(&mut construct.arms),
        results: Values::new(),
    };
    construct.arms = vec![Region { stmts: vec![inner.into()], exit: Exit::default() }];
}

/// An exit target outside a construct, and the construct's results that carry its arguments.
struct Relay {
    target: Target,
    flag: Value,
    args: Values,
}

/// Appends a loop, a switch or a block, followed by the tests of its flags.
fn relay_across(b: &mut Builder, mut construct: Box<Construct>) {
    let own = Target::Break(construct.label);
    let mut relays = Vec::<Relay>::new();
    for arm in &mut construct.arms {
        for_each_exposed_exit(arm, None, &mut |exit| match exit.target {
            Target::Break(label) | Target::Continue(label) if label == construct.label => {}
            target if relays.iter().any(|relay| relay.target == target) => {}
            target => {
                let (flag, args) = (b.new_bound(Type::BOOL), b.new_bound_like(&exit.args));
                relays.push(Relay { target, flag, args });
            }
        });
    }
    if relays.is_empty() {
        return b.push(Stmt::Construct(construct));
    }

    for arm in &mut construct.arms {
        for_each_exposed_exit(arm, None, &mut |exit| {
            if exit.target != Target::Continue(construct.label) {
                let mut args = args_for(b, exit, own, &construct.results);
                for relay in &relays {
                    args.push(b.boolean(exit.target == relay.target));
                    args.extend(args_for(b, exit, relay.target, &relay.args));
                }
                *exit = Exit { target: own, args };
            }
        });
    }
    for relay in &relays {
        construct.results.push(relay.flag);
        construct.results.extend_from_slice(&relay.args);
    }
    b.push(Stmt::Construct(construct));

    for Relay { target, flag, args } in relays {
        let label = b.new_label();
        let go_on = Region::exit_only(Target::Break(label), &[]);
        b.construct(label, Kind::If(flag), vec![Region::exit_only(target, &args), go_on], &[]);
    }
}

/// The exit's arguments if it goes to `target`, and otherwise undefined ones for the receivers.
fn args_for(func: &mut Function, exit: &Exit, target: Target, receivers: &[Value]) -> Values {
    if exit.target == target {
        return exit.args.clone();
    }
    receivers.iter().map(|&receiver| func.undefined(func.ty(receiver))).collect()
}

/// Visits the breaks and continues that leave a region. Those of its loops, switches and blocks
/// have been relayed, so only `if`s need to be entered. `parent` is the `if` that owns the region.
fn for_each_exposed_exit(
    region: &mut Region,
    parent: Option<Label>,
    visit: &mut impl FnMut(&mut Exit),
) {
    for stmt in &mut region.stmts {
        if let Stmt::Construct(construct) = stmt
            && let Kind::If(_) = construct.kind
        {
            let label = Some(construct.label);
            construct.arms.iter_mut().for_each(|arm| for_each_exposed_exit(arm, label, visit));
        }
    }
    match region.exit.target {
        Target::Break(label) if parent == Some(label) => {}
        Target::Break(_) | Target::Continue(_) => visit(&mut region.exit),
        _ => {}
    }
}
