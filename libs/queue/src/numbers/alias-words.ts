import type { AliasLanguage } from '#protocol';

// Tickets store positions in these lists, so their order and their length of 128 must never change.

function words(text: string): readonly string[] {
  return text.trim().split(/\s+/);
}

export const ALIAS_WORDS: Record<AliasLanguage, Record<'adjectives' | 'nouns', readonly string[]>> = {
  en: {
    adjectives: words(`
      Able Agile Airy Alert Amber Ample Artful Astute Azure Balmy Bold Bouncy Brave Breezy Bright Brisk
      Bubbly Busy Calm Candid Careful Caring Charming Cheerful Civil Classic Clear Clever Cobalt Comfy Cool Coral
      Cosmic Cozy Crimson Crisp Curious Dandy Dapper Daring Dashing Dazzling Deft Dreamy Eager Earnest Elegant Emerald
      Epic Fabled Fair Famous Fancy Fearless Festive Fine Fleet Fluent Fluffy Fresh Friendly Frosty Gallant Gentle
      Gifted Glad Gleaming Glowing Golden Graceful Grand Handy Happy Hardy Hearty Helpful Heroic Honest Hopeful Humble
      Indigo Jaunty Jolly Jovial Joyful Keen Kind Lively Loyal Lucky Lunar Magic Mellow Merry Mighty Mindful
      Misty Modest Neat Nifty Nimble Noble Patient Peaceful Peppy Playful Plucky Polite Proud Quick Quiet Radiant
      Rapid Regal Serene Shiny Silver Smart Snowy Solar Speedy Steady Sunny Swift Tidy Vivid Wise Zesty`),
    nouns: words(`
      Acorn Alpaca Antelope Aspen Aurora Badger Bamboo Beacon Bear Birch Bison Blossom Bobcat Breeze Brook Bunny
      Cactus Canary Canyon Caribou Cedar Cheetah Chipmunk Cloud Clover Comet Condor Crane Cricket Cypress Daisy Deer
      Dolphin Dove Dragon Dune Eagle Egret Elk Elm Falcon Fern Finch Firefly Fjord Flamingo Forest Fox
      Galaxy Gazelle Gecko Giraffe Glacier Harbor Hare Hawk Hazel Hedgehog Heron Ibis Iris Island Jaguar Juniper
      Kestrel Koala Lagoon Lantern Lark Lemur Leopard Lily Lion Llama Lotus Lynx Magpie Maple Marlin Meadow
      Meerkat Meteor Moose Narwhal Nebula Oak Ocean Ocelot Orca Orchid Oriole Osprey Otter Owl Panda Parrot
      Pebble Pelican Penguin Phoenix Pine Planet Pony Poppy Puffin Quail Quokka Raven Reef River Robin Salmon
      Seal Sequoia Sparrow Spruce Squirrel Star Stork Summit Swan Tiger Toucan Tulip Turtle Whale Willow Wren`),
  },
  ko: {
    adjectives: words(`
      용감한 다정한 씩씩한 상냥한 명랑한 행복한 즐거운 슬기로운 지혜로운 똑똑한 총명한 영리한 친절한 따뜻한 포근한 온화한
      차분한 침착한 느긋한 여유로운 평화로운 고요한 조용한 활기찬 힘찬 당당한 늠름한 듬직한 든든한 튼튼한 건강한 날쌘
      재빠른 민첩한 부지런한 성실한 정직한 솔직한 겸손한 공손한 너그러운 자상한 인자한 순수한 맑은 밝은 환한 눈부신
      빛나는 반짝이는 찬란한 화사한 산뜻한 상쾌한 싱그러운 향기로운 달콤한 상큼한 시원한 청량한 푸른 파란 초록빛 금빛
      은빛 분홍빛 보랏빛 하늘빛 우아한 고운 멋진 근사한 훌륭한 위대한 대단한 놀라운 신비한 특별한 소중한 귀여운
      깜찍한 사랑스러운 아름다운 유쾌한 쾌활한 발랄한 신나는 흥겨운 기쁜 반가운 정겨운 살가운 부드러운 폭신한 보송한 아늑한
      편안한 자유로운 새로운 희망찬 꿈꾸는 노래하는 춤추는 웃는 달리는 날아가는 여행하는 산책하는 생각하는 응원하는 배려하는 도전하는
      꼼꼼한 섬세한 단정한 깔끔한 야무진 의젓한 굳센 대담한 끈기있는 재치있는 믿음직한 한결같은 꾸준한 신중한 현명한 기운찬`),
    nouns: words(`
      고래 돌고래 수달 해달 물범 펭귄 거북이 해마 연어 고등어 소라 산호 진주 불가사리 은어 잉어
      호랑이 사자 표범 치타 재규어 곰 판다 코알라 캥거루 기린 얼룩말 코끼리 사슴 노루 순록 알파카
      토끼 다람쥐 고슴도치 햄스터 고양이 강아지 조랑말 양 비버 미어캣 쿼카 라마 가젤 낙타 유니콘 봉황
      독수리 송골매 부엉이 올빼미 까치 참새 종달새 꾀꼬리 파랑새 두루미 백조 홍학 앵무새 갈매기 원앙 공작
      나비 꿀벌 반딧불이 잠자리 무당벌레 귀뚜라미 소나무 대나무 단풍나무 은행나무 자작나무 느티나무 버드나무 전나무 도토리 솔방울
      장미 튤립 백합 민들레 진달래 개나리 해바라기 코스모스 수선화 연꽃 목련 매화 동백 라일락 클로버 선인장
      사과 딸기 포도 자두 살구 귤 유자 앵두 바다 파도 호수 시냇물 폭포 숲 들판 언덕
      구름 바람 노을 무지개 이슬 눈송이 햇살 달빛 샛별 혜성 은하수 오로라 등대 조약돌 돛단배 풍선`),
  },
};
