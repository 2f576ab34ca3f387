import { parse, View } from "vega";
import { compile } from "vega-lite";
import type { Point } from "../section.ts";

/** In order of first appearance. */
const distinct = (values: readonly string[]): string[] => [...new Set(values)];

const shapeColours = ["#0072b2", "#009e73", "#56b4e9", "#7b52ab"];
const peerColours = ["#999999", "#d55e00"];

/** The cost of a check against the length of the session, as SVG, with a panel for each policy. */
export function plot(points: readonly Point[]): Promise<string> {
  const inUnits =
    "datum.value < 1e3 ? datum.value + ' µs' : datum.value < 1e6 ? datum.value / 1e3 + ' ms' : datum.value / 1e6 + ' s'";
  const { spec } = compile({
    title: { text: "The cost of one check, by the length of the session", anchor: "start", offset: 14 },
    data: { values: [...points] },
    width: 170,
    height: 190,
    mark: { type: "line", point: true },
    encoding: {
      facet: {
        field: "panel",
        columns: 4,
        title: null,
        sort: distinct(points.map(({ panel }) => panel)),
        header: { labelFontSize: 12, labelFontWeight: "bold" },
      },
      x: {
        field: "messages",
        type: "quantitative",
        scale: { type: "log" },
        axis: { values: [100, 1000, 10_000, 100_000], format: "~s" },
      },
      y: {
        field: "microseconds",
        type: "quantitative",
        title: null,
        scale: { type: "log", domainMin: 0.1 },
        axis: { values: [0.1, 1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7], labelExpr: inUnits },
      },
      color: {
        field: "line",
        title: null,
        scale: { domain: distinct(points.map(({ line }) => line)), range: [...shapeColours, ...peerColours] },
        legend: { orient: "bottom", labelFontSize: 12, labelLimit: 0 },
      },
    },
    resolve: { axis: { x: "independent" } },
    config: { aria: false },
  });
  return new View(parse(spec), { renderer: "none" }).toSVG();
}
