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

/** Gives whole numbers below its argument, the same ones each time. */
export function seeded() {
  let seed = 1;
  return (bound: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
}

/** These pass the cap of the ancestry index. */
export const tangles = {
  "a random graph"(record: Recording, count: number) {
    const ids = [record({ role: "user" })];
    const random = seeded();
    const pick = () => ids[random(ids.length)];
    while (ids.length < count)
      ids.push(record({ role: "agent", text: `${ids.length}`, inputs: [pick(), pick(), pick()] }));
  },

  "peers that read one another"(record: Recording, count: number) {
    const peers = Array.from({ length: 40 }, (_, peer) => record({ role: "system", text: `${peer}` }));
    const random = seeded();
    for (let step = peers.length; step < count; step++) {
      const [reader, writer] = [random(peers.length), random(peers.length)];
      peers[reader] = record({ role: "assistant", inherit: peers[reader], inputs: [peers[writer]] });
    }
  },
};

/** Stays below the cap only because starts end no chain. */
export function agentsSharingFiles(record: Recording, count: number) {
  const agents = Array.from({ length: 50 }, (_, agent) => record({ role: "user", text: `${agent}` }));
  const files = Array.from({ length: 200 }, (_, file) => record({ role: "tool", text: `${file}` }));
  const random = seeded();
  for (let step = 0; step < count / 3; step++) {
    const [agent, file] = [random(agents.length), random(files.length)];
    const isWrite = random(3) === 0;
    record({ role: "agent", startOf: { tool: "file" }, inputs: [agents[agent]] });
    const result = record({
      role: "tool",
      inputs: isWrite ? [agents[agent]] : [agents[agent], files[file]],
    });
    if (isWrite) files[file] = result;
    agents[agent] = record({ role: "assistant", inherit: agents[agent], inputs: [result] });
  }
}
