// On wasm everywhere: these networks are small, and compiling their shaders would take longer than running them.
import { expose } from "comlink";
import { decodePhoto } from "../../image/decode";
import { encodePhoto } from "../../image/encode";
import { loadFaceNetworks } from "../../vision/load-networks";
import { createAnalysisService } from "./analysis-service";

expose(createAnalysisService({ decode: decodePhoto, encode: encodePhoto, loadNetworks: loadFaceNetworks }));
