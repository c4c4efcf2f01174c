//! The module under construction: ids, types, constants, decorations and the features in use.

use std::collections::BTreeSet;

use oclc_interface::{Feature, Features, LOCAL_SIZE_SPEC_IDS};
use oclc_ir::{Location, Scalar, Type};
use rspirv::dr::{self, Instruction, Operand};
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Capability, Decoration, ExecutionMode, Op, StorageClass, Word};

use super::limits::{MAX_MEMBERS, shortened};
use crate::{Request, Unsupported};

pub struct Declarations<'a> {
    pub request: &'a Request<'a>,
    pub module: dr::Module,
    pub features: Features,
    /// The capabilities that do not follow from the features.
    pub capabilities: BTreeSet<Capability>,
    pub float_widths: BTreeSet<u32>,
    /// Blamed for a missing feature or an exceeded limit.
    pub location: Location,
    /// The first of those.
    pub error: Option<Unsupported>,
    last_id: Word,
    types: FxHashMap<Type, Word>,
    constants: FxHashMap<(Type, u64), Word>,
    /// Everything else that must be declared only once.
    unique: FxHashMap<(Op, Option<Word>, Vec<Operand>), Word>,
    spec_constants: FxHashMap<u32, Word>,
    strings: FxHashMap<String, Word>,
    glsl: Option<Word>,
}

pub fn ids(words: &[Word]) -> Vec<Operand> {
    words.iter().map(|&word| Operand::IdRef(word)).collect()
}

pub fn missing_feature(feature: Feature, location: Location) -> Unsupported {
    let message = format!("this needs the feature '{feature}', which the target lacks");
    Unsupported { location, message }
}

impl<'a> Declarations<'a> {
    pub fn new(request: &'a Request<'a>) -> Declarations<'a> {
        Declarations {
            request,
            module: dr::Module::new(),
            features: Features::new(),
            capabilities: BTreeSet::from([Capability::Shader]),
            float_widths: BTreeSet::new(),
            location: Location::NONE,
            error: None,
            last_id: 0,
            types: FxHashMap::default(),
            constants: FxHashMap::default(),
            unique: FxHashMap::default(),
            spec_constants: FxHashMap::default(),
            strings: FxHashMap::default(),
            glsl: None,
        }
    }

    pub fn new_id(&mut self) -> Word {
        self.last_id += 1;
        self.last_id
    }

    pub fn id_bound(&self) -> Word {
        self.last_id + 1
    }

    pub fn require(&mut self, feature: Feature) {
        if self.features.insert(feature) && !self.request.target.has(feature) {
            self.error.get_or_insert(missing_feature(feature, self.location));
        }
    }

    /// Whether the memory model is Vulkan's. Otherwise it is GLSL450.
    pub fn has_vulkan_model(&self) -> bool {
        self.features.contains(&Feature::MemoryModel)
    }

    /// Fails the module if it has too many of `what`.
    pub fn limit(&mut self, count: usize, max: usize, what: &str) {
        if count > max {
            let message = format!("this makes {count} {what}, and the limit is {max}");
            self.error.get_or_insert(Unsupported { location: self.location, message });
        }
    }

    /// Adds a type, a constant or a variable.
    pub fn declare(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let id = self.new_id();
        self.module.types_global_values.push(Instruction::new(op, ty, Some(id), operands));
        id
    }

    /// Like [`Self::declare`], but gives the same id for the same declaration.
    pub fn declare_once(&mut self, op: Op, ty: Option<Word>, operands: Vec<Operand>) -> Word {
        let key = (op, ty, operands);
        if let Some(&id) = self.unique.get(&key) {
            return id;
        }
        let id = self.declare(op, ty, key.2.clone());
        self.unique.insert(key, id);
        id
    }

    pub fn ty(&mut self, ty: Type) -> Word {
        if let Some(&id) = self.types.get(&ty) {
            return id;
        }
        let (op, operands) = match ty {
            Type::Void => (Op::TypeVoid, Vec::new()),
            Type::BOOL => (Op::TypeBool, Vec::new()),
            Type::Scalar(scalar) => self.number_type(scalar),
            Type::Vector(scalar, lanes) => {
                let lane = self.ty(scalar.into());
                (Op::TypeVector, vec![Operand::IdRef(lane), u32::from(lanes).into()])
            }
            Type::Ptr(_) => panic!("pointers must be lowered before they are emitted"),
        };
        let id = self.declare(op, None, operands);
        self.types.insert(ty, id);
        id
    }

    fn number_type(&mut self, scalar: Scalar) -> (Op, Vec<Operand>) {
        match scalar {
            Scalar::I8 => self.require(Feature::Int8),
            Scalar::I16 => self.require(Feature::Int16),
            Scalar::I64 => self.require(Feature::Int64),
            Scalar::F16 => self.require(Feature::Float16),
            Scalar::F64 => self.require(Feature::Float64),
            Scalar::Bool | Scalar::I32 | Scalar::F32 => {}
        }
        if scalar.is_int() {
            return (Op::TypeInt, vec![scalar.bits().into(), 0u32.into()]);
        }
        self.float_widths.insert(scalar.bits());
        (Op::TypeFloat, vec![scalar.bits().into()])
    }

    pub fn pointer_type(&mut self, class: StorageClass, pointee: Word) -> Word {
        self.declare_once(Op::TypePointer, None, vec![class.into(), Operand::IdRef(pointee)])
    }

    pub fn struct_type(&mut self, members: &[Type]) -> Word {
        self.limit(members.len(), MAX_MEMBERS, "parameters or results of a function");
        let members: Vec<Word> = members.iter().map(|&member| self.ty(member)).collect();
        self.declare_once(Op::TypeStruct, None, ids(&members))
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Word {
        if let Some(&id) = self.constants.get(&(ty, bits)) {
            return id;
        }
        let (op, operands) = match ty {
            Type::BOOL if bits == 0 => (Op::ConstantFalse, Vec::new()),
            Type::BOOL => (Op::ConstantTrue, Vec::new()),
            _ => (Op::Constant, vec![literal(ty, bits)]),
        };
        let type_id = self.ty(ty);
        let id = self.declare(op, Some(type_id), operands);
        self.constants.insert((ty, bits), id);
        id
    }

    pub fn word(&mut self, value: u32) -> Word {
        self.constant(Type::I32, value.into())
    }

    pub fn spec_constant(&mut self, spec_id: u32, default: u32) -> Word {
        if let Some(&id) = self.spec_constants.get(&spec_id) {
            return id;
        }
        let ty = self.ty(Type::I32);
        let id = self.declare(Op::SpecConstant, Some(ty), vec![default.into()]);
        self.decorate(id, Decoration::SpecId, &[spec_id.into()]);
        self.spec_constants.insert(spec_id, id);
        id
    }

    /// Arithmetic on 32-bit specialisation constants.
    pub fn spec_op(&mut self, op: Op, left: Word, right: Word) -> Word {
        let mut operands = ids(&[left, right]);
        operands.insert(0, Operand::LiteralSpecConstantOpInteger(op));
        let ty = self.ty(Type::I32);
        self.declare_once(Op::SpecConstantOp, Some(ty), operands)
    }

    /// Declares the `WorkgroupSize` built-in with these defaults, unless the module has it.
    pub fn local_size(&mut self, defaults: [u32; 3]) {
        if self.spec_constants.contains_key(&LOCAL_SIZE_SPEC_IDS[0]) {
            return;
        }
        let sizes = [0, 1, 2].map(|d| self.spec_constant(LOCAL_SIZE_SPEC_IDS[d], defaults[d]));
        let ty = self.ty(Type::Vector(Scalar::I32, 3));
        let id = self.declare(Op::SpecConstantComposite, Some(ty), ids(&sizes));
        self.decorate(id, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize.into()]);
    }

    /// The `GLSL.std.450` instruction set.
    pub fn glsl(&mut self) -> Word {
        if let Some(id) = self.glsl {
            return id;
        }
        let id = self.new_id();
        let import =
            Instruction::new(Op::ExtInstImport, None, Some(id), vec!["GLSL.std.450".into()]);
        self.module.ext_inst_imports.push(import);
        *self.glsl.insert(id)
    }

    pub fn decorate(&mut self, target: Word, decoration: Decoration, extra: &[Operand]) {
        let operands = [&[Operand::IdRef(target), decoration.into()], extra].concat();
        self.module.annotations.push(Instruction::new(Op::Decorate, None, None, operands));
    }

    /// Decorates the only member of a struct.
    pub fn decorate_member(&mut self, target: Word, decoration: Decoration, extra: &[Operand]) {
        let operands = [&[Operand::IdRef(target), 0u32.into(), decoration.into()], extra].concat();
        self.module.annotations.push(Instruction::new(Op::MemberDecorate, None, None, operands));
    }

    pub fn execution_mode(&mut self, entry: Word, mode: ExecutionMode, literals: &[u32]) {
        let mut operands = vec![Operand::IdRef(entry), mode.into()];
        operands.extend(literals.iter().map(|&literal| Operand::from(literal)));
        self.module.execution_modes.push(Instruction::new(Op::ExecutionMode, None, None, operands));
    }

    pub fn name(&mut self, target: Word, name: &str) {
        let operands = vec![Operand::IdRef(target), shortened(name).into()];
        self.module.debug_names.push(Instruction::new(Op::Name, None, None, operands));
    }

    pub fn string(&mut self, text: &str) -> Word {
        let id = self.new_id();
        let string = Instruction::new(Op::String, None, Some(id), vec![text.into()]);
        self.module.debug_string_source.push(string);
        id
    }

    pub fn file_name(&mut self, name: String) -> Word {
        if let Some(&id) = self.strings.get(&name) {
            return id;
        }
        let id = self.string(shortened(&name));
        self.strings.insert(name, id);
        id
    }
}

/// A number as an operand of `OpConstant`.
fn literal(ty: Type, bits: u64) -> Operand {
    if ty.bits() == 64 { Operand::LiteralBit64(bits) } else { Operand::LiteralBit32(bits as u32) }
}
