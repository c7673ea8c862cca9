import { expose } from "comlink";
import { connect } from "../../base/connect";
import { encodePhoto } from "../../image/encode";
import generatorUrl from "./generator.worker?worker&url";
import { createRenderService } from "./render-service";

expose(createRenderService({ encode: encodePhoto, connectGenerator: () => connect(generatorUrl, "generator") }));
