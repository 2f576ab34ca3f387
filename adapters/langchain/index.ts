// `sasy/langchain`
export * from "../core/public.ts";
export { derive } from "./derive.ts";
export { type MiddlewareOptions, sasyMiddleware } from "./middleware.ts";
