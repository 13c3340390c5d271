export { Button, Buttons, type Options, Segments } from "./buttons.tsx";
export {
  ColorField,
  NumberField,
  NumberInput,
  Row,
  Select,
  SelectInput,
  Slider,
  TextField,
  TextInput,
  Toggle,
} from "./fields.tsx";
export { ICONS, Icon } from "./icon.tsx";
export { Dialog, Hint, Progress, Section } from "./layout.tsx";
