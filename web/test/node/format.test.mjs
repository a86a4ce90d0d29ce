import assert from "node:assert/strict";
import { test } from "node:test";
import { dollars } from "../../src/ui/format.ts";

test("a price finer than a cent is shown as it is", () => {
  assert.deepEqual(
    [5, 0.3, 0.075, 0.004].map((price) => dollars(price)),
    ["$5.00", "$0.30", "$0.075", "$0.004"],
  );
});
