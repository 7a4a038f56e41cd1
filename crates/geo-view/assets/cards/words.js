const WORDS = {
  zh: {
    heading: "地质灾害点",
    otherLanguage: "English",
    search: "搜索名称、编号、岩性或任何值",
    anyClass: "全部类型",
    anyPlace: "全部地区",
    volume: "体积至少（m³）",
    other: "其他",
    more: "显示更多",
    none: "没有符合条件的灾害点。",
    count: (shown, all) => (shown === all ? `共 ${all} 处` : `${shown} 处，共 ${all} 处`),
    page: (page) => `第 ${page} 页`,
  },
  en: {
    heading: "Hazard sites",
    otherLanguage: "中文",
    search: "Search names, codes, rocks or any value",
    anyClass: "Any class",
    anyPlace: "Any place",
    volume: "Least volume (m³)",
    other: "other",
    more: "Show more",
    none: "No site matches.",
    count: (shown, all) => (shown === all ? `${all} in all` : `${shown} of ${all}`),
    page: (page) => `page ${page}`,
  },
};
let language = "zh";
