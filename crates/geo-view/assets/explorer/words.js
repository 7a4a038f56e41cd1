// Everything that the page says, in both languages.
const NUMBER_FORMAT = new Intl.NumberFormat("en");
const number = (value) => NUMBER_FORMAT.format(value);
const counted = (value, one, many) => `${number(value)} ${value === 1 ? one : many}`;

const PHRASES = {
  heading: ["Knowledge graph", "知识图谱"],
  otherLanguage: ["中文", "English"],
  overview: ["Overview", "概览"],
  rankings: ["Rankings", "排行"],
  trends: ["Trends", "趋势"],
  matrix: ["Matrix", "矩阵"],
  network: ["Network", "网络"],
  classes: ["Classes", "类别"],

  papers: ["Papers", "文献"],
  entities: ["Entities", "实体"],
  relations: ["Relations", "关系"],
  years: ["Years", "年份"],
  paperCount: [(n) => counted(n, "paper", "papers"), (n) => `${number(n)} 篇文献`],
  entityCount: [(n) => counted(n, "entity", "entities"), (n) => `${number(n)} 个实体`],
  paperCounts: [(counts) => `${counts} papers`, (counts) => `${counts} 篇文献`],
  papersOf: [
    (n, all) => `${number(n)} of ${counted(all, "paper", "papers")}`,
    (n, all) => `${number(n)} / ${number(all)} 篇文献`,
  ],
  more: [(n) => `Show more (${number(n)} left)`, (n) => `显示更多（还有 ${number(n)} 项）`],
  remove: [(what) => `Remove ${what}`, (what) => `移除 ${what}`],
  close: ["Close", "关闭"],
  save: ["Save SVG", "保存 SVG"],
  saveChart: [(title) => `Save SVG: ${title}`, (title) => `保存 SVG：${title}`],

  search: ["Search names and titles", "搜索名称或标题"],
  noMatch: ["Nothing matches", "没有匹配项"],
  titlesWith: [(text) => `Titles with “${text}”`, (text) => `标题含“${text}”的文献`],
  type: ["Type", "类型"],
  allTypes: ["All types", "全部类型"],
  fromYear: ["From year", "起始年"],
  toYear: ["To year", "截止年"],
  since: [(year) => `Since ${year}`, (year) => `${year} 年起`],
  until: [(year) => `Until ${year}`, (year) => `至 ${year} 年`],
  inPlace: ["In a place…", "限定地点…"],
  withEntity: ["With an entity…", "同时提及…"],
  andWithin: [(place) => `${place} and within`, (place) => `${place}（含下辖）`],
  clear: ["Clear filters", "清除筛选"],
  noPapers: ["No papers match these filters.", "没有符合筛选条件的文献。"],
  noEntities: ["No entities were found in these papers.", "这些文献中没有找到实体。"],
  noYears: ["None of these papers has a year.", "这些文献都没有年份。"],

  perYear: ["Papers per year", "历年文献数"],
  undated: [(n) => `${counted(n, "paper has", "papers have")} no year`, (n) => `另有 ${number(n)} 篇没有年份`],
  topOf: [
    (n, all) => (n < all ? `Top ${n} of ${number(all)}, by papers` : `All ${number(all)}, by papers`),
    (n, all) => (n < all ? `共 ${number(all)} 个，文献数前 ${n}` : `共 ${number(all)} 个，按文献数`),
  ],
  seeAll: ["Full ranking", "完整排行"],
  countWithin: ["Count the places within each", "计入下辖地点"],
  placesWithin: ["Places within are counted", "已计入下辖地点"],

  sharePerYear: ["Share of each year’s papers", "占当年文献的比例"],
  totalByYear: ["Papers up to each year", "历年累计文献数"],
  total: ["Cumulative", "累计"],
  count: ["Count", "篇数"],
  share: ["Share", "占比"],
  addEntity: ["Add an entity…", "添加实体…"],
  leaders: ["Show the top three", "显示前三名"],
  trendHint: ["Click a point for its papers.", "点击数据点查看文献。"],
  noSeries: ["Add an entity to see its trend.", "添加实体以查看趋势。"],

  rows: ["Rows", "行"],
  columns: ["Columns", "列"],
  size: ["Size", "数量"],
  matrixHint: ["Papers that name both. Click a cell to read them.", "同时提及两者的文献数。点击单元格查看文献。"],
  noPairs: ["No paper names entities of both types.", "没有文献同时提及这两类实体。"],

  around: [(what) => `Around ${what}`, (what) => `${what} 的关联网络`],
  centreOn: ["Centre on…", "更换中心…"],
  networkHint: [
    "Click a name to expand or fold it, or a line for its sentences.",
    "点击名称展开或收起，点击连线查看原句。",
  ],
  stated: ["Stated in a sentence", "原句中陈述的关系"],
  noNeighbours: ["Nothing is named with this entity in these papers.", "这些文献中没有与它同时出现的实体。"],

  classHint: ["Counts include subclasses. Click a name for its papers.", "计数包含子类。点击名称查看文献。"],
  showEmpty: ["Show empty classes", "显示没有实体的类别"],
  noClasses: ["No entity in these papers belongs to a class.", "这些文献中没有已归类的实体。"],
  unfold: [(what) => `Contents of ${what}`, (what) => `${what} 的内容`],

  newestFirst: ["newest first", "由新到旧"],
  untitled: ["Untitled", "无标题"],
  written: ["Also written: ", "其他写法："],
  partOf: ["Part of: ", "属于："],
  ofClass: ["Class: ", "类别："],
  namedItself: ["Named itself", "直接提及"],
  withWithin: ["With all within", "含下辖"],
  useAsFilter: ["Filter by this", "以此筛选"],
  showTrend: ["Show trend", "查看趋势"],
  showNetwork: ["Show network", "查看网络"],
  etAl: [" et al.", " 等"],
};

const inLanguage = (side) => Object.fromEntries(Object.entries(PHRASES).map(([key, pair]) => [key, pair[side]]));
const WORDS = { en: inLanguage(0), zh: inLanguage(1) };
let language = data.language;
let words = WORDS[language];

const nameOf = (named) => named[language] || named.zh || named.en;
const headingOf = (type) => nameOf(data.types[type].heading) || data.types[type].label;
