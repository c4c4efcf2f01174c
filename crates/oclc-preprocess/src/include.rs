//! `#include`: finding, reading and entering files, and not entering them twice in vain.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use oclc_source::{Diagnostic, Origin, SourceText, Symbol};
use rustc_hash::FxHashMap;

use crate::directive::Conditional;
use crate::lexer::{LineLexer, spell};
use crate::state::Preprocessor;
use crate::{Input, Token, TokenKind, limits};

/// How much of a file costs as much as a token, even if it is a comment.
const BYTES_PER_STEP: usize = 32;

/// Reads a source to its end, unless it passes [`limits::FILE_BYTES`] first.
pub fn read_source(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(8 << 10);
    if reader.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::FILE_BYTES {
        let message = format!("it has too many bytes (the limit is {})", limits::FILE_BYTES);
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    Ok(bytes)
}

/// A file's contents, and what earlier inclusions showed about it.
struct CachedFile {
    /// The path by which it was first found.
    path: PathBuf,
    text: Arc<SourceText>,
    /// It was read from disk by an `#include`.
    is_dependency: bool,
    /// It has `#pragma once`.
    is_once: bool,
    /// It is all within one `#ifndef` of this macro.
    guard: Option<Symbol>,
}

/// Each file is read once, and each path is tried once.
#[derive(Default)]
pub(crate) struct FileCache {
    files: Vec<CachedFile>,
    by_path: FxHashMap<PathBuf, Option<usize>>,
    by_real_path: FxHashMap<PathBuf, usize>,
    by_header: FxHashMap<usize, usize>,
    inclusions: usize,
}

impl FileCache {
    fn add(&mut self, path: &Path, text: Arc<SourceText>, is_dependency: bool) -> usize {
        let path = path.to_owned();
        self.files.push(CachedFile { path, text, is_dependency, is_once: false, guard: None });
        self.files.len() - 1
    }

    fn read(&mut self, path: &Path) -> io::Result<Option<usize>> {
        if let Some(&known) = self.by_path.get(path) {
            return Ok(known);
        }
        let found = path.is_file().then(|| self.read_new_path(path)).transpose()?;
        self.by_path.insert(path.to_owned(), found);
        Ok(found)
    }

    fn read_new_path(&mut self, path: &Path) -> io::Result<usize> {
        let real_path = fs::canonicalize(path)?;
        if let Some(&known) = self.by_real_path.get(&real_path) {
            return Ok(known);
        }
        let index =
            self.add(path, SourceText::from_bytes(&read_source(fs::File::open(path)?)?), true);
        self.by_real_path.insert(real_path, index);
        Ok(index)
    }

    pub fn dependencies(self) -> Vec<PathBuf> {
        self.files.into_iter().filter(|file| file.is_dependency).map(|file| file.path).collect()
    }
}

/// How far a file has matched the pattern of an include guard.
#[derive(Clone, Copy)]
enum Guard {
    BeforeFirstLine,
    OnFirstLine,
    Open(Symbol),
    Closed(Symbol),
    Absent,
}

pub(crate) struct OpenFile {
    pub lexer: LineLexer,
    pub conditionals: Vec<Conditional>,
    cached: usize,
    folder: PathBuf,
    guard: Guard,
}

impl OpenFile {
    /// A line with tokens on it was read.
    #[inline]
    pub fn note_line(&mut self) {
        self.guard = match self.guard {
            Guard::BeforeFirstLine => Guard::OnFirstLine,
            open @ Guard::Open(_) => open,
            Guard::OnFirstLine | Guard::Closed(_) | Guard::Absent => Guard::Absent,
        };
    }

    /// The line begins a conditional, which is an `#ifndef` if there is a name.
    pub fn note_conditional(&mut self, undefined_name: Option<Symbol>) {
        if let (Guard::OnFirstLine, Some(name)) = (self.guard, undefined_name) {
            self.guard = Guard::Open(name);
        }
    }

    /// The line ends a group of a conditional that has just been taken off the stack.
    pub fn note_group_end(&mut self, is_endif: bool) {
        if let (Guard::Open(name), []) = (self.guard, &self.conditionals[..]) {
            self.guard = if is_endif { Guard::Closed(name) } else { Guard::Absent };
        }
    }
}

/// The operand of an `#include`.
struct HeaderName {
    path: PathBuf,
    is_quoted: bool,
    span: oclc_source::Span,
}

impl Preprocessor<'_> {
    pub fn enter_main_file(&mut self, input: Input) {
        let cached = self.cache.add(input.path, input.text, false);
        self.enter_file(cached, input.path, input.origin);
    }

    fn enter_file(&mut self, cached: usize, path: &Path, origin: Origin) {
        let text = self.cache.files[cached].text.clone();
        if let Some(lexer) =
            self.open(&path.to_string_lossy(), text, origin).filter(|_| !self.stopped)
        {
            let folder = path.parent().unwrap_or(Path::new("")).to_owned();
            let guard = Guard::BeforeFirstLine;
            self.files.push(OpenFile { lexer, conditionals: Vec::new(), cached, folder, guard });
        }
    }

    pub fn leave_file(&mut self) {
        let Some(file) = self.files.pop() else { return };
        for conditional in &file.conditionals {
            let message = format!("#{} has no #endif", self.text(&conditional.start));
            self.stop(Diagnostic::error(conditional.start.span(), message));
        }
        if let Guard::Closed(name) = file.guard {
            self.cache.files[file.cached].guard = Some(name);
        }
    }

    /// Carries out `#pragma once`.
    pub fn include_only_once(&mut self) {
        if let Some(file) = self.files.last() {
            self.cache.files[file.cached].is_once = true;
        }
    }

    pub fn include(&mut self, directive: Token, operands: &[Token]) {
        let Some(name) = self.header_name(directive, operands) else { return };
        let Some((cached, path)) = self.find_header(&name) else {
            let message = format!("'{}' file not found", name.path.display());
            let error = Diagnostic::error(name.span, message);
            return self.stop(error.with_note("use -I to name the folder that holds it"));
        };
        let CachedFile { is_once, guard, .. } = self.cache.files[cached];
        if is_once || guard.is_some_and(|guard| self.lookup(guard).is_some()) {
            return;
        }
        self.cache.inclusions += 1;
        self.spend(self.cache.files[cached].text.as_str().len() / BYTES_PER_STEP, name.span);
        if self.files.len() >= limits::INCLUDE_DEPTH {
            self.stop_at_limit(name.span, "#include is nested too deeply", limits::INCLUDE_DEPTH);
        } else if self.cache.inclusions > limits::INCLUSIONS {
            self.stop_at_limit(name.span, "too many files are included", limits::INCLUSIONS);
        } else {
            self.enter_file(cached, &path, Origin::Include(directive.loc));
        }
    }

    pub fn has_include(&mut self, operator: Token, operand: &[Token]) -> bool {
        self.header_name(operator, operand).is_some_and(|name| self.find_header(&name).is_some())
    }

    fn header_name(&mut self, directive: Token, operands: &[Token]) -> Option<HeaderName> {
        let tokens = match operands.first() {
            Some(first) if first.kind == TokenKind::Identifier => self.expand_list(operands),
            _ => operands.to_vec(),
        };
        let close = tokens.iter().position(|token| token.kind == TokenKind::Greater);
        let (text, last) = match (tokens.first().map(|first| first.kind), close) {
            (Some(TokenKind::String), _) => (self.unquoted(&tokens[0]).to_owned(), 0),
            (Some(TokenKind::Less), Some(close)) => {
                (spell(&tokens[1..close], &self.context.names), close)
            }
            _ => {
                let span = operands.first().unwrap_or(&directive).span();
                self.error(span, "expected \"FILENAME\" or <FILENAME>");
                return None;
            }
        };
        self.expect_no_more(directive, &tokens[last + 1..]);
        let span = tokens[0].span().to(tokens[last].span());
        Some(HeaderName { path: text.into(), is_quoted: last == 0, span })
    }

    /// Looks in memory, then beside the including file if the name is quoted, then in `-I` folders.
    fn find_header(&mut self, name: &HeaderName) -> Option<(usize, PathBuf)> {
        let including = self.files.last().filter(|_| name.is_quoted || name.path.is_absolute());
        let beside = including.map(|file| file.folder.join(&name.path));
        for path in beside.iter().chain([&name.path]) {
            if let Some(cached) = self.header_in_memory(path) {
                return Some((cached, path.clone()));
            }
        }
        let folders = self.config.include_dirs.iter();
        for path in beside.into_iter().chain(folders.map(|folder| folder.join(&name.path))) {
            match self.cache.read(&path) {
                Ok(Some(cached)) => return Some((cached, path)),
                Ok(None) => {}
                Err(error) => {
                    let message = format!("cannot read '{}': {error}", path.display());
                    self.stop(Diagnostic::error(name.span, message));
                }
            }
        }
        None
    }

    fn header_in_memory(&mut self, path: &Path) -> Option<usize> {
        fn plain(path: &Path) -> &Path {
            path.strip_prefix(".").unwrap_or(path)
        }
        let headers = self.config.headers;
        let index = headers.iter().position(|it| plain(Path::new(&it.name)) == plain(path))?;
        if let Some(&cached) = self.cache.by_header.get(&index) {
            return Some(cached);
        }
        let cached = self.cache.add(path, SourceText::from_bytes(&headers[index].bytes), false);
        self.cache.by_header.insert(index, cached);
        Some(cached)
    }
}
