import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { scratchFolder } from "../support/project.js";
import { scriptedAgent, shop } from "../support/shop.js";

describe("another language", () => {
  it("Python: templates, briefs, ownership and the queue work with unittest", async () => {
    const language = {
      name: "Python",
      source: "app/{{snake_path}}.py",
      test: "tests/{{snake_folder}}/test_{{snake_name}}.py",
      templates: { source: "templates/cell.py", test: "templates/test.py" },
      verify: 'python3 -m unittest "$MYCELIUM_TEST_FILE"',
    };
    const where = shop({
      "mycelium.json": JSON.stringify({ language }),
      "templates/cell.py": 'def run(resources, data):\n    raise NotImplementedError("{{id}}")\n',
      "templates/test.py": "import unittest\nfrom app.{{module}} import run\n",
    });
    const agent = scriptedAgent(
      `cp "$NOTES/answers/cell" $MYCELIUM_CELL_FILE
       [ $MYCELIUM_ATTEMPT = 1 ] || cat "$NOTES/answers/case" >> $MYCELIUM_TEST_FILE
       mycelium test $MYCELIUM_CELL`,
      {
        cell: 'def run(resources, data):\n    return {"total": data["price"] * data["quantity"]}\n',
        case: 'class Total(unittest.TestCase):\n    def test_product(self):\n        self.assertEqual(run({}, {"price": 7, "quantity": 6}), {"total": 42})\n',
      },
    );
    const env = { PATH: pythonFolder() + delimiter + where.env.PATH };
    const { data } = await where.json(["work", "order/total", ...agent.flags], { env });
    assert.deepEqual([data.cells[0].state, data.cells[0].attempts], ["passing", 2]);
    assert.match(agent.note("brief-1"), /Write them in Python[^]*`app\/order\/total\.py`/);
    assert.match(
      (await where.cli(["land"], { env })).stdout,
      /order\/total +evidence is measured only in TypeScript/,
    );
    const [evidence] = (await where.json(["evidence", "order/total"], { env })).data.cells;
    assert.deepEqual(
      [evidence.mutants, evidence.note],
      [undefined, "evidence is measured only in TypeScript"],
    );
    assert.match(where.read("tests/order/test_total.py"), /from app\.order\.total import run/);

    const changer = scriptedAgent("answer", {
      "app/order/total.py": where
        .read("app/order/total.py")
        .replace('data["price"]', '2 * data["price"]'),
      "tests/order/test_total.py": where.read("tests/order/test_total.py").replace("42", "84"),
    });
    const change = [
      "work",
      "order/total",
      "--change",
      "Double it.",
      "--cross-check",
      ...changer.flags,
    ];
    const changed = await where.json(change, { env });
    assert.match(changed.warnings.join(), /no cell is cross-checked: .* Python/);
    assert.equal(changed.data.cells[0].awaitsApproval, true);
    assert.match(
      changed.data.cells[0].warnings.join(),
      /old tests fail on the new code[^]*test_product/,
    );
  });

  it("Clojure: a cell is found by its id, and workers on one file take turns", async () => {
    const where = shop({
      "deps.edn": "{}",
      "mycelium.json": JSON.stringify({
        language: {
          name: "Clojure",
          verify:
            'case $(cat $MYCELIUM_CELL_FILE) in *"mended $MYCELIUM_CELL"*) ;; *) exit 1; esac',
        },
      }),
      "src/shop/notes.clj": ';; (defcell :order/total)\n(def example "(defcell :order/label")',
      "src/shop/order_cells.clj":
        "(cell/defcell :order/total {} f)\n(defmethod cell/cell-spec :order/label [_] {})\n",
      "test/shop/order_cells_test.clj": "",
    });
    const agent = scriptedAgent('echo ";; mended $MYCELIUM_CELL" >> $MYCELIUM_CELL_FILE');
    const { status } = await where.json(["work", "--attempts", "1", ...agent.flags]);
    assert.equal(status, 0);
    const merged = where.git("show", "mycelium/shop:src/shop/order_cells.clj");
    assert.deepEqual(merged.match(/mended .*/g).sort(), [
      "mended order/label",
      "mended order/total",
    ]);
  });

  it("a profile with a misspelt variable is refused by name", async () => {
    const language = {
      name: "Go",
      source: "{{snakepath}}.go",
      test: "{{path}}_test.go",
      verify: "go test",
    };
    const { status, error } = await shop({ "mycelium.json": JSON.stringify({ language }) }).json([
      "scaffold",
    ]);
    assert.equal(status, 2);
    assert.match(error.message, /Correct \{\{snakepath\}\}.*snake_path/);
  });
});

/** Of the interpreter itself, since a version manager's shim needs the user's whole environment. */
function pythonFolder() {
  const folder = scratchFolder("python");
  const python = execFileSync("python3", ["-c", "import sys; print(sys.executable)"], {
    encoding: "utf8",
  });
  symlinkSync(python.trim(), join(folder, "python3"));
  return folder;
}
