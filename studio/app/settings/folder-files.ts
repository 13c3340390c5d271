import { useEffect, useState } from "preact/hooks";
import { call } from "../shell/server.ts";

/** The files in the shot's folder with those endings, such as `glb,gltf`. It looks again when the window is returned to. */
export function useFolderFiles(endings: string): readonly string[] {
  const [files, setFiles] = useState<readonly string[]>([]);
  useEffect(() => {
    const look = (): void => void call<string[]>(`document/files?endings=${endings}`).then(setFiles, () => undefined);
    look();
    addEventListener("focus", look);
    return () => removeEventListener("focus", look);
  }, [endings]);
  return files;
}
