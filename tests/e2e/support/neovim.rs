//! A real Neovim, set up with the lines that the docs give.

use std::fs;
use std::path::{Path, PathBuf};

use aprd_host::process::Process;
use serde_json::Value;

use super::{User, installed, wait_for};

const HELPERS: &str = r#"
stages = {}
vim.api.nvim_create_autocmd("LspProgress", { callback = function(it) table.insert(stages, it.data.params.value.kind) end })
function marks()
  local all = vim.tbl_map(function(it)
    local file = vim.fs.basename(vim.api.nvim_buf_get_name(it.bufnr))
    return ("%s:%d:%d %s"):format(file, it.lnum + 1, it.col, it.message)
  end, vim.diagnostic.get())
  return table.concat(all, "\n")
end
function choose(line, title)
  vim.api.nvim_win_set_cursor(0, { line, 0 })
  vim.lsp.buf.code_action({ apply = true, filter = function(it) return vim.startswith(it.title, title) end })
end
"#;

pub struct Neovim<'a> {
    user: &'a User,
    program: PathBuf,
    _process: Process,
}

impl<'a> Neovim<'a> {
    pub fn open(user: &'a User, file: &Path) -> Self {
        let docs = include_str!("../../../docs/editors.md");
        let lines = docs.split("```lua").nth(1).unwrap().split("```").next().unwrap();
        fs::write(user.home.join("init.lua"), format!("{lines}{HELPERS}")).unwrap();
        let program = installed("APRD_TEST_NEOVIM").remove(0);
        let editor = user.run(&user.home, &program, "--headless -n -u init.lua --listen ./nvim.socket");
        let _process = editor.with(|command| command.arg(file)).start();
        wait_for("Neovim", || user.home.join("nvim.socket").exists().then_some(()).ok_or_else(String::new));
        let editor = Self { user, program, _process };
        editor.await_value("#vim.lsp.get_clients()", |count| *count == 1);
        editor
    }

    /// The value of an expression in Lua.
    pub fn eval(&self, lua: &str) -> Value {
        let expression = format!("luaeval('vim.json.encode({{{}}})')", lua.replace('\'', "''"));
        let remote =
            self.user.run(&self.user.home, &self.program, "--headless --server ./nvim.socket --remote-expr");
        remote.with(|command| command.arg(expression)).succeeds().json::<Value>()[0].clone()
    }

    #[track_caller]
    pub fn await_value(&self, lua: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        wait_for(lua, || {
            let value = self.eval(lua);
            if is_wanted(&value) { Ok(value) } else { Err(value.to_string()) }
        })
    }

    /// Each diagnostic, as `File.java:line:column message`.
    #[track_caller]
    pub fn await_marks(&self, are_wanted: impl Fn(&str) -> bool) -> String {
        self.await_value("marks()", |marks| are_wanted(marks.as_str().unwrap())).as_str().unwrap().to_owned()
    }
}
