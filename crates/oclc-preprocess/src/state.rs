//! The preprocessor's state, and the stream of tokens before macro replacement.

use std::sync::Arc;

use oclc_source::{Context, Diagnostic, Loc, Origin, SourceText, Span, Symbol};

use crate::define::MacroTable;
use crate::include::{FileCache, OpenFile};
use crate::lexer::LineLexer;
use crate::{Config, Input, MacroOption, Preprocessed, Token, TokenKind, limits};

/// A macro whose replacement is being read.
pub(crate) struct ActiveMacro {
    pub name: Symbol,
    /// The replacement lies on the pending stack from this height up.
    pub floor: usize,
}

pub(crate) struct Preprocessor<'a> {
    pub context: &'a mut Context,
    pub config: Config<'a>,
    pub macros: MacroTable,
    pub cache: FileCache,
    /// The innermost file is last.
    pub files: Vec<OpenFile>,
    /// The tokens to read before the next line. The next one is last.
    pub pending: Vec<Token>,
    pub active: Vec<ActiveMacro>,
    /// The arguments of the calls in progress. Each call cuts it back to the length it found.
    pub scratch: Vec<Token>,
    pub counter: u64,
    /// A fatal error was reported, and the stream has only `End` left.
    pub stopped: bool,
    steps: usize,
    nesting: usize,
}

impl<'a> Preprocessor<'a> {
    pub fn new(context: &'a mut Context, config: Config<'a>) -> Self {
        Preprocessor {
            context,
            config,
            macros: MacroTable::default(),
            cache: FileCache::default(),
            files: Vec::new(),
            pending: Vec::new(),
            active: Vec::new(),
            scratch: Vec::new(),
            counter: 0,
            stopped: false,
            steps: 0,
            nesting: 0,
        }
    }

    pub fn run(mut self, input: Input) -> Option<Preprocessed> {
        for option in self.config.macro_options {
            self.apply_option(option);
        }
        let mut tokens = Vec::with_capacity(limits::TOKENS.min(input.text.as_str().len() / 4));
        self.enter_main_file(input);
        loop {
            let token = self.next_expanded();
            if token.kind == TokenKind::End {
                break;
            }
            tokens.push(token);
            self.limit_tokens(tokens.len(), token);
        }
        let end = tokens.last().map_or(Loc::NONE, |last| last.span().end);
        tokens.push(Token::marker(TokenKind::End, end));
        (!self.stopped).then(|| Preprocessed { tokens, dependencies: self.cache.dependencies() })
    }

    fn apply_option(&mut self, option: &MacroOption) {
        let directive = match option {
            MacroOption::Define(text) => {
                let (name, body) = text.split_once('=').unwrap_or((text, "1"));
                format!("#define {name} {body}")
            }
            MacroOption::Undefine(name) => format!("#undef {name}"),
        };
        let line = self.lex_text("<command line>", &directive, Origin::Main);
        self.run_directive(&line);
    }

    /// Adds a text to the source map, ready to be read.
    pub fn open(&mut self, name: &str, text: Arc<SourceText>, from: Origin) -> Option<LineLexer> {
        if text.as_str().len() > limits::FILE_BYTES {
            let place = if let Origin::Include(loc) = from { loc } else { Loc::NONE };
            self.stop_at_limit(
                place.into(),
                &format!("'{name}' has too many bytes"),
                limits::FILE_BYTES,
            );
            return None;
        }
        let Some(file) = self.context.sources.add_file(name, text.clone(), from) else {
            self.stop(Diagnostic::error(Span::NONE, "the program's files exceed 2 GiB"));
            return None;
        };
        Some(LineLexer::new(text, self.context.sources.file_start(file)))
    }

    /// The tokens of the first line of a text that is in no file.
    pub fn lex_text(&mut self, name: &str, text: &str, origin: Origin) -> Vec<Token> {
        let mut tokens = Vec::new();
        if let Some(mut lexer) = self.open(name, SourceText::new(text), origin) {
            lexer.read_line(self.context, &mut tokens);
        }
        tokens
    }

    /// The next token, with directives carried out and macros not replaced.
    #[inline]
    pub fn next_raw(&mut self) -> Token {
        // A macro stays active until the token after its replacement is asked for, so that the
        // replacement's last token cannot call it again.
        while let Some(finished) = self.active.pop_if(|last| last.floor >= self.pending.len()) {
            self.macros.set_active(finished.name, false);
        }
        self.pending.pop().unwrap_or_else(|| self.next_from_files())
    }

    fn next_from_files(&mut self) -> Token {
        while let Some(file) = self.files.last_mut() {
            if file.lexer.is_at_end() {
                self.leave_file();
                continue;
            }
            file.lexer.read_line(self.context, &mut self.pending);
            let Some(&first) = self.pending.first() else {
                let end = file.lexer.line_end();
                self.spend(1, end.into());
                continue;
            };
            file.note_line();
            self.limit_tokens(self.pending.len(), first);
            self.spend(self.pending.len(), first.span());
            if first.kind == TokenKind::Hash {
                let line = self.pending.split_off(0);
                self.run_directive(&line);
            } else {
                self.pending.reverse();
            }
            if let Some(token) = self.pending.pop().filter(|_| !self.stopped) {
                return token;
            }
        }
        Token::marker(TokenKind::End, Loc::NONE)
    }

    /// Consumes the next raw token if it is of the given kind.
    #[inline]
    pub fn next_raw_if(&mut self, kind: TokenKind) -> Option<Token> {
        let token = self.next_raw();
        if token.kind == kind {
            return Some(token);
        }
        self.pending.push(token);
        None
    }

    pub fn text(&self, token: &Token) -> &str {
        token.text(&self.context.names)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if !self.stopped {
            self.context.diagnostics.report(diagnostic);
        }
        if self.context.diagnostics.is_full() {
            self.end_stream();
        }
    }

    pub fn error(&mut self, span: impl Into<Span>, message: impl Into<String>) {
        self.report(Diagnostic::error(span, message));
    }

    /// Reports an error after which nothing more is read.
    pub fn stop(&mut self, diagnostic: Diagnostic) {
        self.report(diagnostic);
        self.end_stream();
    }

    fn end_stream(&mut self) {
        self.stopped = true;
        self.files.clear();
        self.pending.clear();
    }

    /// Counts work towards [`limits::STEPS`].
    #[inline]
    pub fn spend(&mut self, steps: usize, span: Span) {
        self.steps += steps;
        if self.steps > limits::STEPS {
            self.stop_at_limit(span, "preprocessing takes too many steps", limits::STEPS);
        }
    }

    #[inline]
    fn limit_tokens(&mut self, count: usize, at: Token) {
        if count > limits::TOKENS {
            self.stop_at_limit(at.span(), "the program has too many tokens", limits::TOKENS);
        }
    }

    #[cold]
    pub fn stop_at_limit(&mut self, span: Span, problem: &str, limit: usize) {
        if !self.stopped {
            self.context.diagnostics.stop_at_limit(span, problem, limit);
        }
        self.end_stream();
    }

    /// Runs one level of a recursion that follows the source, unless that passes the limit.
    pub fn nested<T>(&mut self, span: Span, step: impl FnOnce(&mut Self) -> T) -> Option<T> {
        /// Asking how much stack is left costs system calls, which ordinary programs need not pay.
        const UNCHECKED_LEVELS: usize = 12;
        if self.nesting == limits::NESTING {
            self.stop_at_limit(span, "nesting is too deep for the preprocessor", limits::NESTING);
            return None;
        }
        self.nesting += 1;
        let result = if self.nesting < UNCHECKED_LEVELS {
            step(self)
        } else {
            stacker::maybe_grow(64 << 10, 1 << 20, || step(self))
        };
        self.nesting -= 1;
        Some(result)
    }
}
