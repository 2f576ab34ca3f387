import type { Message } from "../index.ts";

type Recording = (message: Message) => string;

/** Each records about `count` messages. */
export const shapes = {
  "a conversation with user turns and parallel calls"(record: Recording, count: number) {
    const system = record({ role: "system" });
    let reply = record({ role: "assistant", inputs: [system] });
    for (let turn = 0; turn < count / 7; turn++) {
      const user = record({ role: "user", text: `${turn}` });
      const call = record({ role: "assistant", inherit: reply, inputs: [system, user] });
      const results = ["a", "b"].map((key) =>
        record({ role: "tool", inputs: [record({ role: "agent", key, inputs: [call] })] }),
      );
      reply = record({ role: "assistant", inherit: call, inputs: [system, ...results] });
    }
  },

  "a chain"(record: Recording, count: number) {
    let last = record({ role: "user" });
    for (let step = 1; step < count; step++) last = record({ role: "assistant", inputs: [last] });
  },

  "interleaved tasks"(record: Recording, count: number) {
    const system = record({ role: "system" });
    const tasks = Array.from({ length: 200 }, (_, task) =>
      record({ role: "assistant", text: `${task}`, inputs: [system] }),
    );
    for (let step = 0; step < count / 3; step++) {
      const inherit = tasks[step % tasks.length];
      // A start that nothing reads ends the chain that it is on.
      record({ role: "agent", inputs: [inherit] });
      const result = record({ role: "tool", inputs: [inherit] });
      tasks[step % tasks.length] = record({ role: "assistant", inherit, inputs: [system, result] });
    }
  },

  "new sub-agents, fanned out and joined"(record: Recording, count: number) {
    let lead = record({ role: "user" });
    for (let round = 0; round < count / 2000; round++) {
      const answers = Array.from({ length: 1000 }, (_, agent) =>
        record({ role: "tool", inputs: [record({ role: "assistant", agent: `${agent}`, inputs: [lead] })] }),
      );
      lead = record({ role: "assistant", inherit: lead, inputs: answers });
    }
  },

  "lasting sub-agents, briefed and joined"(record: Recording, count: number) {
    let lead = record({ role: "user" });
    let agents = Array.from({ length: 1000 }, (_, agent) => record({ role: "system", text: `${agent}` }));
    for (let round = 1; round < count / 1000; round++) {
      agents = agents.map((inherit) => record({ role: "assistant", inherit, inputs: [lead] }));
      lead = record({ role: "assistant", inherit: lead, inputs: agents });
    }
  },
};

export function randomGraph(record: Recording, count: number) {
  const ids = [record({ role: "user" })];
  let seed = 1;
  const pick = () => {
    seed = (seed * 48271) % 2147483647;
    return ids[seed % ids.length];
  };
  while (ids.length < count)
    ids.push(record({ role: "agent", text: `${ids.length}`, inputs: [pick(), pick(), pick()] }));
}
